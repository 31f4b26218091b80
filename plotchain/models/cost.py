"""Prices, from the table that genai-prices ships. Nothing is fetched."""

import warnings
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from plotchain.models.names import Model

_VENDORS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"}


@dataclass(frozen=True)
class PriceList:
    """A compat: model is priced by its endpoint, since the same weights cost nothing on the user's own machine."""

    model: Model
    endpoint: str | None

    def price(
        self, input_tokens: int | None, output_tokens: int | None, cached_tokens: int | None = 0, date: str | None = ""
    ) -> float | None:
        """US dollars at the prices of `date` or of today. None if the prices or the token counts are unknown."""
        if self.model.built_in:
            return 0.0
        if input_tokens is None or output_tokens is None or not (self.model.provider in _VENDORS or self.endpoint):
            return None
        return _price(self, input_tokens, output_tokens, min(cached_tokens or 0, input_tokens), (date or "")[:10])


@lru_cache(maxsize=4096)
def _price(prices: PriceList, input_tokens: int, output_tokens: int, cached_tokens: int, day: str) -> float | None:
    from genai_prices import Usage, calc_price

    name, vendor = prices.model.name, _VENDORS.get(prices.model.provider)
    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens, cache_read_tokens=cached_tokens)
        when = datetime.fromisoformat(f"{day}T12:00:00Z") if day else None
        with warnings.catch_warnings(action="ignore"):
            if vendor:
                price = calc_price(usage, name, provider_id=vendor, genai_request_timestamp=when)
            else:
                price = calc_price(usage, name, provider_api_url=prices.endpoint, genai_request_timestamp=when)
    except (LookupError, ValueError):
        return None
    return float(price.total_price)
