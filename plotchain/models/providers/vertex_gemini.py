"""Gemini on Google Vertex."""

from google.genai import Client, types

from plotchain.models.providers.base import Connection
from plotchain.models.providers.gemini_content import GeminiContent
from plotchain.models.providers.google_sign_in import GoogleSignIn
from plotchain.models.regions import GEMINI_LOCATION_VARIABLES, vertex_location
from plotchain.models.services import SERVICES


class VertexContent(GeminiContent):
    def new_client(self, connection: Connection, transport: types.HttpOptions) -> Client:
        key = connection.api_key
        if key and not (SERVICES["vertex"].is_token(key) or key.startswith("ya29.")):
            return Client(vertexai=True, api_key=key, http_options=transport)
        sign_in = GoogleSignIn(key, ("GOOGLE_CLOUD_PROJECT",))
        location = vertex_location(GEMINI_LOCATION_VARIABLES, self.base_url)
        return Client(
            vertexai=True, project=sign_in.project, location=location, credentials=sign_in, http_options=transport
        )
