"""Fixtures for the project's own tests. A conformance run loads this file too, so it imports little at the top."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def no_real_provider():
    """No test may use the developer's keys, or reach a provider through the developer's settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "PLOTCHAIN_COMPAT_", "PYTEST_XDIST_")):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def release():
    if not os.environ.get("PLOTCHAIN_RELEASE"):
        pytest.skip("set PLOTCHAIN_RELEASE to the folder of the authors' release")
    return Path(os.environ["PLOTCHAIN_RELEASE"]).resolve()


@pytest.fixture(scope="session")
def paper(release, tmp_path_factory):
    """The imported release: dataset/ and cassettes/."""
    from plotchain.importer import import_release

    out = tmp_path_factory.mktemp("paper") / "imported"
    import_release(release, out)
    return out
