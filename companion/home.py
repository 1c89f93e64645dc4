"""Where the player's files live.

The database, its locks and the automatic backups are in `journals/` under `Home.data`. Each
campaign's folder of Markdown is in the home's `journals/`, or in the vault if one has been chosen.
"""

import errno
import os
from pathlib import Path
from typing import NamedTuple

# An empty file that tells the vault from the bare folder which an unmounted drive leaves.
VAULT_MARK = ".companion-vault"


class Home(NamedTuple):
    root: Path
    models: Path
    data: Path  # the root, unless that is a checkout: the record must outlive one

    @classmethod
    def at(cls, root: Path) -> "Home":
        return cls(root, root / "models", root)

    @property
    def journals(self) -> Path:
        return self.root / "journals"

    @property
    def database(self) -> Path:
        return self.data / "journals" / "companion.db"

    @property
    def settings(self) -> Path:
        return self.root / "settings.json"

    @property
    def tables(self) -> Path:
        return self.root / "tables"

    @property
    def games(self) -> Path:
        return self.root / "games"

    @property
    def backups(self) -> Path:
        return self.database.with_name("backups")

    @property
    def vault_pointer(self) -> Path:
        """Holds the vault's path. It is no setting, since a backup must not take it elsewhere."""
        return self.data / "vault.txt"

    @property
    def vault(self) -> Path | None:
        try:
            path = os.fsdecode(self.vault_pointer.read_bytes()).strip("\ufeff\r\n")
        except (FileNotFoundError, NotADirectoryError):
            return None
        return self.data / path if path else None

    @property
    def campaigns(self) -> Path:
        """The parent of each campaign's folder. A vault holds the player's other notes as well."""
        return self.vault or self.journals

    @property
    def table_folders(self) -> tuple[Path, ...]:
        return (self.tables, *self._in_vault("tables"))

    @property
    def game_folders(self) -> tuple[Path, ...]:
        return (self.games, *self._in_vault("games"))

    def check_vault(self) -> None:
        """Call this before using a campaign's folder. It raises OSError if the vault is away."""
        if (vault := self.vault) and not (vault / VAULT_MARK).exists():
            raise FileNotFoundError(
                errno.ENOENT,
                "The vault is missing. Every entry is safe in the database. Connect its drive, "
                "or say where it is now (companion vault FOLDER)",
                str(vault),
            )

    def _in_vault(self, name: str) -> list[Path]:
        """Its folders of that name, with or without capitals."""
        found = self.vault.glob("*") if self.vault else ()
        return sorted(path for path in found if path.name.lower() == name and path.is_dir())


def find_home() -> Home:
    if root := _from_environment("COMPANION_HOME"):
        home = Home.at(root)
    else:
        home = checkout_with_record() or Home.at(_checkout() or user_data())._replace(
            data=user_data()
        )
    return home._replace(models=_from_environment("COMPANION_MODELS") or home.models)


def checkout_with_record() -> Home | None:
    """Releases up to format 2 kept the record there. It serves until it has been moved."""
    root = None if _from_environment("COMPANION_HOME") else _checkout()
    return Home.at(root) if root and Home.at(root).database.exists() else None


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().absolute() if value else None


def _checkout() -> Path | None:
    folder = Path(__file__).resolve().parent.parent
    is_checkout = (folder / "pyproject.toml").is_file() and (folder / "scripts" / "play").is_file()
    return folder if is_checkout else None


def user_data() -> Path:
    import platformdirs

    return platformdirs.user_data_path("companion", appauthor=False)
