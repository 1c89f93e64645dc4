import json

import pytest

from tests.support.speech import recording


@pytest.fixture
def hears(companion, models, tmp_path):
    """Plays a recording of the utterances, and returns the replies after the first."""

    def run(utterances, *arguments):
        audio = recording(tmp_path / "evening.wav", utterances)
        result = companion(
            "play", *arguments, "--audio", audio, "--json", COMPANION_MODELS=str(models)
        )
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()][1:]

    return run


@pytest.fixture
def obeys(hears):
    """The same, where every line must be taken the first time."""

    def run(utterances, *arguments):
        replies = hears(utterances, *arguments)
        assert [(each["heard"], each["said"]) for each in replies if not each["ok"]] == []
        return replies

    return run
