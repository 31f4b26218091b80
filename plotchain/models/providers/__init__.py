"""One module per provider, imported on use: each SDK takes seconds to load, and replay needs none."""

import pkgutil
from concurrent.futures import ThreadPoolExecutor

from plotchain.models.names import Model
from plotchain.models.providers.base import Connection, Provider

_PYTHON_CLIENT = "python_function:PythonFunction"


def connect(model: Model, connection: Connection, *, with_tools: bool = False) -> Provider:
    client = model.service.client if model.service else _PYTHON_CLIENT
    if with_tools and model.service:
        client = model.service.client_with_tools or client
    # An SDK loads up to a fifth faster on a new, shallow stack. Deep in pytest's, CPython keeps mapping memory anew.
    with ThreadPoolExecutor(max_workers=1) as loader:
        provider_class = loader.submit(pkgutil.resolve_name, f"{__name__}.{client}").result()
    provider: Provider = provider_class(model, connection)
    return provider
