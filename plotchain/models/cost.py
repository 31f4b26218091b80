"""Prices, from the table that genai-prices ships. Nothing is fetched."""

import warnings
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from plotchain.models.names import Model
from plotchain.models.reply import Reply


class _Usage(NamedTuple):
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int


@dataclass(frozen=True)
class PriceList:
    """A compat: model is priced by its endpoint, since the same weights cost nothing on the user's own machine.

    `override` is dollars per million tokens in and out, and replaces the table.
    """

    model: Model
    endpoint: str | None
    override: tuple[float, float] | None = None

    def price(
        self, input_tokens: int | None, output_tokens: int | None, cached_tokens: int | None = 0, date: str | None = ""
    ) -> float | None:
        """US dollars at the prices of `date` or of today. None if the prices or the token counts are unknown."""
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
        if self.model.built_in or (reply.ending == "refused" and not (reply.input_tokens or reply.output_tokens)):
            return 0.0
        if reply.input_tokens is None or reply.output_tokens is None:
            return None
        if self.override:
            return (reply.input_tokens * self.override[0] + reply.output_tokens * self.override[1]) / 1e6
        read = min(reply.cached_input_tokens or 0, reply.input_tokens)
        written = min(reply.cache_write_tokens or 0, reply.input_tokens - read)
        usage = _Usage(reply.input_tokens, reply.output_tokens, read, written)
        costs = (
            _listed_cost(self, name, usage, reply.service_tier, (reply.recorded_at or "")[:10])
            for name in self._names(reply)
        )
        return next((cost for cost in costs if cost is not None), None)

    def _names(self, reply: Reply) -> list[str]:
        """The names to look up, best first."""
        service = self.model.service
        if service and not (service.vendor or self.endpoint):
            return []
        names = [reply.model_version, self.model.name if service else None]
        if service and service.priced_as_requested:
            names.reverse()
        return [name.removeprefix("models/") for name in names if name]


@lru_cache(maxsize=4096)
def _listed_cost(prices: PriceList, name: str, usage: _Usage, tier: str | None, day: str) -> float | None:
    from genai_prices import Usage, calc_price

    vendor = prices.model.service.vendor if prices.model.service else None
    try:
        with warnings.catch_warnings(action="ignore"):
            price = calc_price(  # type: ignore[call-overload]
                Usage(**usage._asdict()),
                name,
                provider_id=vendor,
                provider_api_url=None if vendor else prices.endpoint,
                genai_request_timestamp=datetime.fromisoformat(f"{day}T12:00:00Z") if day else None,
                # Anthropic calls its dearer tier a speed.
                price_context={"service_tier": tier, "speed": tier} if tier else None,
            )
    except (LookupError, ValueError):
        return None
    return float(price.total_price)
