"""The Google Cloud project and credentials, for both kinds of model on Vertex."""

import threading
from typing import Any

import google.auth
from google.auth import exceptions
from google.auth.credentials import Credentials
from google.auth.transport.requests import Request

from plotchain.models.failures import Fatal, Transient
from plotchain.models.regions import first_set

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_REMEDY = "run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS"


class GoogleSignIn(Credentials):
    """An access token, or else the application's default credentials. Its errors say whether to try again."""

    def __init__(self, token: str | None, project_variables: tuple[str, ...]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.token = token
        self._refreshing = threading.Lock()
        self._default: Any
        self._default, default_project = (None, None) if token else _default_credentials()
        self._quota_project_id = self._default and self._default.quota_project_id
        if not (project := first_set(project_variables) or default_project):
            raise Fatal(f"no Google Cloud project: set {project_variables[0]}")
        self.project: str = project

    def refresh(self, request: object) -> None:
        with self._refreshing:
            try:
                if not self._default.valid:
                    self._default.refresh(Request())
            except exceptions.GoogleAuthError as error:
                if isinstance(error, exceptions.TransportError) or error.retryable:
                    raise Transient(f"cannot reach Google's sign-in: {error}") from None
                raise Fatal(f"cannot sign in to Google Cloud: {_REMEDY} ({error})") from None
            self.token, self.expiry = self._default.token, self._default.expiry


def _default_credentials() -> tuple[Any, str | None]:
    try:
        return google.auth.default(scopes=_SCOPES)
    except exceptions.GoogleAuthError as error:
        raise Fatal(f"no Google Cloud credentials: {_REMEDY} ({error})") from None
