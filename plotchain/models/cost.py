"""Prices, from the table that genai-prices ships. Nothing is fetched."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from plotchain.models.names import Model
from plotchain.models.reply import Reply

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

# The table has one list for Google. After this moment its prices for these models are those of the successors to
# which the Gemini API reroutes them. Vertex still serves the models themselves.
_REROUTED = ("gemini-2.5-pro", "gemini-2.5-flash")
_BEFORE_REROUTING = datetime(2026, 11, 30, tzinfo=UTC)
# The table lists these tiers for only some Gemini models, and gives the same factors in its notes on others.
_GEMINI_TIER_FACTORS = {"priority": 1.8, "flex": 0.5}


class _Usage(NamedTuple):
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int


class PriceList(NamedTuple):
    """A compat: model is priced by its endpoint, since the same weights cost nothing on the user's own machine.

    `override` is dollars per million tokens in and out, and replaces the table.
    """

    model: Model
    endpoint: str | None
    override: tuple[float, float] | None = None

    def price(
        self, input_tokens: int | None, output_tokens: int | None, cached_tokens: int | None = 0, date: str | None = ""
    ) -> float | None:
        """Returns US dollars at the prices of `date` or of now, or None if prices or token counts are unknown."""
        return self.cost_of(
            Reply(
                "",
                input_tokens=input_tokens,
                output_tokens=output_tokens,
                cached_input_tokens=cached_tokens,
                recorded_at=date,
            )
        )

    def cost_of(self, reply: Reply) -> float | None:
        """Like `price`, for the model and the service tier that the reply names."""
        if reply.cost_usd is not None:
            return reply.cost_usd
        if reply.turns:
            # The last turn may be a refusal, which is free where it has no counts.
            return self.total([*reply.turns[:-1], replace(reply.turns[-1], ending=reply.ending)])
        if self.model.built_in or (reply.ending == "refused" and not (reply.input_tokens or reply.output_tokens)):
            return 0.0
        if reply.input_tokens is None or reply.output_tokens is None:
            return None
        if self.override:
            return (reply.input_tokens * self.override[0] + reply.output_tokens * self.override[1]) / 1e6
        read = min(reply.cached_input_tokens or 0, reply.input_tokens)
        written = min(reply.cache_write_tokens or 0, reply.input_tokens - read)
        usage = _Usage(reply.input_tokens, reply.output_tokens, read, written)
        try:
            minute = _minute_of(reply)
        except (ValueError, OverflowError):
            return None
        costs = (_listed_cost(self, name, usage, reply.service_tier, minute) for name in self._names(reply))
        return next((cost for cost in costs if cost is not None), None)

    def total(self, replies: Iterable[Reply]) -> float | None:
        """None if the cost of any is unknown."""
        costs = [self.cost_of(reply) for reply in replies]
        return None if None in costs else sum(filter(None, costs), 0.0)

    def _names(self, reply: Reply) -> list[str]:
        """The names to look up, best first."""
        service = self.model.service
        if service and not (service.vendor or self.endpoint):
            return []
        names = [reply.model_version, self.model.name if service else None]
        if service and service.priced_as_requested:
            names.reverse()
        return [name.removeprefix("models/") for name in names if name]


def _minute_of(reply: Reply) -> datetime:
    """Returns when the reply came, or else the present. Some prices vary by the time of day."""
    moment = datetime.fromisoformat(reply.recorded_at) if reply.recorded_at else datetime.now(UTC)
    return moment.replace(second=0, microsecond=0, tzinfo=moment.tzinfo or UTC).astimezone(UTC)


@lru_cache(maxsize=4096)
def _listed_cost(prices: PriceList, name: str, usage: _Usage, tier: str | None, at: datetime) -> float | None:
    vendor = prices.model.service.vendor if prices.model.service else None

    def look_up(vendor: str | None, tier: str | None, at: datetime) -> "PriceCalculation":
        from genai_prices import Usage, calc_price

        price: PriceCalculation = calc_price(  # type: ignore[call-overload]
            Usage(**usage._asdict()),
            name,
            provider_id=vendor,
            provider_api_url=None if vendor else prices.endpoint,
            genai_request_timestamp=at,
            # Anthropic calls its dearer tier a speed.
            price_context={"service_tier": tier, "speed": tier} if tier else None,
        )
        return price

    try:
        standard = look_up(vendor, None, at)
        if prices.model.provider == "vertex" and standard.model.id in _REROUTED:
            standard = look_up(vendor, None, min(at, _BEFORE_REROUTING))
        if tier in (None, "default", "standard") or not standard.total_price:
            return float(standard.total_price)
        # The table has no tiers for Azure, whose surcharges follow OpenAI's.
        tier_vendor = (
            "openai" if standard.provider.id == "azure" and tier in ("priority", "flex") else standard.provider.id
        )
        factor = float(look_up(tier_vendor, tier, at).total_price / look_up(tier_vendor, None, at).total_price)
    except (LookupError, ValueError, ZeroDivisionError):
        return None
    if factor == 1 and standard.model.id.startswith("gemini"):
        factor = _GEMINI_TIER_FACTORS.get(tier or "", 1)
    return float(standard.total_price) * factor
