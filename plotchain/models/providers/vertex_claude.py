"""Claude on Google Vertex."""

from urllib.parse import urlsplit

from anthropic import AnthropicVertex

from plotchain.models.providers.anthropic_messages import AnthropicMessages, Client
from plotchain.models.providers.base import Connection
from plotchain.models.providers.google_sign_in import GoogleSignIn
from plotchain.models.regions import CLAUDE_LOCATION_VARIABLES, vertex_location


class VertexMessages(AnthropicMessages):
    def new_client(self, connection: Connection) -> Client:
        sign_in = GoogleSignIn(connection.api_key, ("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"))
        self.api_version = self.model.older_api_version
        return AnthropicVertex(
            region=vertex_location(CLAUDE_LOCATION_VARIABLES, self.base_url),
            project_id=sign_in.project,
            credentials=sign_in,
            # A bare host serves Gemini too, whose SDK adds the version by itself.
            base_url=self.base_url if urlsplit(self.base_url).path else f"{self.base_url}/v1",
            max_retries=0,
            http_client=self.http,
        )
