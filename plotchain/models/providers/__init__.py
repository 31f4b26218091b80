"""One module per provider, imported on use: each SDK takes seconds to load, and replay needs none."""

import pkgutil

from plotchain.models.names import Model
from plotchain.models.providers.base import Connection, Provider

_PYTHON_CLIENT = "python_function:PythonFunction"


def connect(model: Model, connection: Connection, *, with_tools: bool = False) -> Provider:
    client = model.service.client if model.service else _PYTHON_CLIENT
    if with_tools and model.service:
        client = model.service.client_with_tools or client
    provider: Provider = pkgutil.resolve_name(f"{__name__}.{client}")(model, connection)
    return provider
