import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home folder, with no models in it."""
    folder = tmp_path / "home"
    monkeypatch.setenv("COMPANION_HOME", str(folder))
    monkeypatch.delenv("COMPANION_MODELS", raising=False)
    return folder


@pytest.fixture
def companion():
    """Run the real program to its end."""

    def run(*arguments, input="", timeout=300, **environment):
        return subprocess.run(
            [sys.executable, "-m", "companion", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **environment},
            timeout=timeout,
        )

    return run
