"""What the players have chosen about voice, kept in `settings.json` in the home folder."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from companion.errors import BadInput
from companion.files import write_whole
from companion.text import decoded, folded

SLOWEST, FASTEST = 0.5, 2.5
SOFTEST, LOUDEST = 0.25, 2.0


@dataclass(frozen=True)
class Settings:
    wake_word: str = "companion"
    speed: float = 1.0
    volume: float = 1.0
    voice: str = ""  # this and the devices are by name; empty is the default
    microphone: str = ""
    speaker: str = ""
    engine: str = ""

    def __post_init__(self) -> None:
        for name in ("wake_word", "voice", "microphone", "speaker", "engine"):
            if not isinstance(getattr(self, name), str):
                raise BadInput(f"{name} must be text.")
        if not isinstance(self.speed, int | float) or not SLOWEST <= self.speed <= FASTEST:
            raise BadInput(f"The speed must be a number from {SLOWEST} to {FASTEST}.")
        if not isinstance(self.volume, int | float) or not SOFTEST <= self.volume <= LOUDEST:
            raise BadInput(f"The volume must be a number from {SOFTEST} to {LOUDEST}.")
        letters = self.wake_word.replace(" ", "")
        if not (letters.isascii() and letters.isalpha() and 3 <= len(letters) <= 40):
            raise BadInput("The wake word must be 3 to 40 letters from A to Z, such as sergeant.")


def load_settings(path: Path) -> Settings:
    try:
        stored = _stored(path)
        given = [f.name for f in fields(Settings) if stored.get(f.name) not in (None, "")]
        return Settings(**{name: _meant(name, stored[name]) for name in given})
    except BadInput as error:
        raise BadInput(f"{path}: {error} Mend the file, or delete it.") from None


def save_settings(path: Path, settings: Settings) -> None:
    """Any other setting in the file, perhaps from a later version, stays."""
    text = json.dumps(_stored(path) | asdict(settings), indent=2)
    write_whole(path, text + "\n")


def _stored(path: Path) -> dict[str, Any]:
    """People edit the file, so it may have comments, a last comma, or "Wake word" for a name."""
    if not path.exists():
        return {}
    import json5

    try:
        stored = json5.loads(decoded(path.read_bytes()).strip() or "{}")
        stored = json.loads(json.dumps(stored))  # json5 leaves an escaped emoji in two halves
    except (ValueError, RecursionError) as error:
        raise BadInput(f"This is not JSON ({str(error).replace('<string>:', 'line ')}).") from None
    if not isinstance(stored, dict):
        raise BadInput("This is not a JSON object.")
    return {re.sub("[ -]", "_", folded(name)): value for name, value in stored.items()}


def _meant(name: str, value: Any) -> Any:
    """A number may stand in quotes, and capitals and spaces around a word mean nothing."""
    if isinstance(value, str) and name in ("speed", "volume"):
        with suppress(ValueError):
            return float(value.replace(",", "."))
    if isinstance(value, str) and name in ("wake_word", "engine"):
        return folded(value).strip(".,!")
    return value
