"""Claude on Amazon Bedrock."""

import os
import re
from urllib.parse import urlsplit

from anthropic import AnthropicBedrock, AnthropicBedrockMantle

from plotchain.models.failures import Fatal
from plotchain.models.providers.anthropic_messages import AnthropicMessages, Client
from plotchain.models.providers.base import Connection
from plotchain.models.regions import aws_region


class BedrockMessages(AnthropicMessages):
    def new_client(self, connection: Connection) -> Client:
        url = urlsplit(self.base_url)
        in_host = re.search(r"(?:^|\.)bedrock-[a-z-]+\.([a-z]+(?:-[a-z]+)+-\d+)\.", url.hostname or "")
        region = in_host[1] if in_host else aws_region()
        if not connection.api_key:
            _check_can_sign(region)
        mantle_url = os.environ.get("ANTHROPIC_BEDROCK_MANTLE_BASE_URL", "").strip().rstrip("/")
        is_mantle = url.path.endswith("/anthropic") or connection.endpoint == mantle_url
        if not is_mantle:
            self.api_version = self.model.older_api_version
        return (AnthropicBedrockMantle if is_mantle else AnthropicBedrock)(
            api_key=connection.api_key,
            aws_region=region or "unused",  # Only a signature names the region, but the SDK insists on one.
            base_url=self.base_url,
            max_retries=0,
            http_client=self.http,
        )


def _check_can_sign(region: str | None) -> None:
    from boto3 import Session
    from botocore.exceptions import BotoCoreError, ClientError

    if not region:
        raise Fatal("a request to Bedrock is signed for a region: set AWS_REGION")
    try:
        credentials = Session().get_credentials()
        if credentials is None:
            raise Fatal("no AWS credentials: set AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE or AWS_ACCESS_KEY_ID")
        credentials.get_frozen_credentials()  # An expired sign-in shows only now.
    except (BotoCoreError, ClientError) as error:
        raise Fatal(f"cannot sign in to AWS: {error}") from None
