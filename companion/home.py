"""Where the player's files live."""

import os
from pathlib import Path
from typing import NamedTuple


class Home(NamedTuple):
    root: Path
    models: Path

    @property
    def journals(self) -> Path:
        return self.root / "journals"

    @property
    def database(self) -> Path:
        return self.journals / "companion.db"

    @property
    def settings(self) -> Path:
        return self.root / "settings.json"

    @property
    def tables(self) -> Path:
        return self.root / "tables"


def find_home() -> Home:
    root = _from_environment("COMPANION_HOME") or _checkout() or _user_data()
    return Home(root, _from_environment("COMPANION_MODELS") or root / "models")


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().absolute() if value else None


def _checkout() -> Path | None:
    folder = Path(__file__).resolve().parent.parent
    is_checkout = (folder / "pyproject.toml").is_file() and (folder / "scripts" / "play").is_file()
    return folder if is_checkout else None


def _user_data() -> Path:
    import platformdirs

    return platformdirs.user_data_path("companion", appauthor=False)
