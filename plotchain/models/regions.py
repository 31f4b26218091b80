"""The clouds' regions and their addresses, as the SDKs would find them. Imports no SDK."""

import os
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted

GEMINI_LOCATION_VARIABLES = ("GOOGLE_CLOUD_LOCATION",)
CLAUDE_LOCATION_VARIABLES = ("CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION")
_VERTEX_HOST = re.compile(r"([a-z0-9-]+)-aiplatform\.googleapis\.com|aiplatform\.(\w+)\.rep\.googleapis\.com")


def first_set(variables: Iterable[str]) -> str | None:
    return next(filter(None, (os.environ.get(name, "").strip() for name in variables)), None)


def aws_region() -> str | None:
    return _checked(first_set(("AWS_REGION", "AWS_DEFAULT_REGION")) or _region_of_aws_profile())


def bedrock_endpoint() -> str:
    if region := aws_region():
        return f"https://bedrock-runtime.{region}.amazonaws.com"
    raise PlotChainError("a bedrock: model needs a region: set AWS_REGION, or pass --endpoint")


def vertex_location(variables: Iterable[str], endpoint: str = "") -> str:
    """A regional host serves only its own region."""
    if host := _VERTEX_HOST.fullmatch(urlsplit(endpoint).hostname or ""):
        return host[1] or host[2]
    return _checked(first_set(variables)) or "global"


def vertex_endpoint(variables: Iterable[str]) -> str:
    location = vertex_location(variables)
    if location in ("us", "eu"):
        return f"https://aiplatform.{location}.rep.googleapis.com"
    return f"https://{'' if location == 'global' else f'{location}-'}aiplatform.googleapis.com"


def _region_of_aws_profile() -> str | None:
    import configparser

    profile = first_set(("AWS_PROFILE", "AWS_DEFAULT_PROFILE")) or "default"
    config = configparser.RawConfigParser(strict=False)
    path = os.path.expanduser(first_set(["AWS_CONFIG_FILE"]) or "~/.aws/config")
    try:
        config.read(path, encoding="utf-8")
    except (configparser.Error, UnicodeError):
        raise PlotChainError(f"{path}: cannot be read as AWS settings; mend it, or set AWS_REGION") from None
    return config.get(f"profile {profile}", "region", fallback=None) or config.get(profile, "region", fallback=None)


def _checked(region: str | None) -> str | None:
    """It becomes part of a host name, to which the key is sent."""
    if region and not re.fullmatch(r"[a-z0-9-]+", region):
        raise PlotChainError(f"{quoted(region)} is not the name of a region, such as us-east-1 or europe-west4")
    return region
