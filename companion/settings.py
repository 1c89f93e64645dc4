"""What the players have chosen about voice, kept in `settings.json` in the home folder."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from companion.errors import BadInput
from companion.files import write_whole

SLOWEST, FASTEST = 0.5, 2.5


@dataclass(frozen=True)
class Settings:
    wake_word: str = "companion"
    speed: float = 1.0
    voice: str = ""  # this and the devices are by name; empty is the default
    microphone: str = ""
    speaker: str = ""

    def __post_init__(self) -> None:
        for name in ("wake_word", "voice", "microphone", "speaker"):
            if not isinstance(getattr(self, name), str):
                raise BadInput(f"{name} must be text.")
        if not isinstance(self.speed, int | float) or not SLOWEST <= self.speed <= FASTEST:
            raise BadInput(f"The speed must be a number from {SLOWEST} to {FASTEST}.")
        letters = self.wake_word.replace(" ", "")
        if not (letters.isascii() and letters.isalpha() and 3 <= len(letters) <= 40):
            raise BadInput("The wake word must be 3 to 40 letters from A to Z, such as sergeant.")


def load_settings(path: Path) -> Settings:
    try:
        stored = _stored(path)
        return Settings(**{f.name: stored[f.name] for f in fields(Settings) if f.name in stored})
    except BadInput as error:
        raise BadInput(f"{path}: {error} Mend the file, or delete it.") from None


def save_settings(path: Path, settings: Settings) -> None:
    """Whatever else is in the file, perhaps from a later version, stays."""
    write_whole(path, json.dumps(_stored(path) | asdict(settings), indent=2) + "\n")


def _stored(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes() or "{}")
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise BadInput(f"This is not JSON ({error}).") from None
    if not isinstance(stored, dict):
        raise BadInput("This is not a JSON object.")
    return stored
