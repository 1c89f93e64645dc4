"""The games that can be played: those in Python, the player's files, and those that we bring."""

from pathlib import Path
from typing import Any, NamedTuple

from companion.errors import BadInput
from companion.files import read_within
from companion.games import GAMES, script
from companion.games.copies import RULESET, GameFile, decoded_as, encoded
from companion.games.hero import ruleset_game
from companion.games.protocol import Game
from companion.games.rulebook import Rulebook
from companion.games.script.edition import Edition, read_edition
from companion.games.script.game import file_game
from companion.games.script.reading import stem_of
from companion.games.script.rules import nearest
from companion.home import Home
from companion.rulesets import Source, compiled, is_newer, sources_of, version_of
from companion.tables.library import Library, open_library
from companion.tables.names import spoken
from companion.text import decoded, listed, printable

SHIPPED = Path(script.__file__).with_name("shipped")
MAX_BYTES = 2_000_000
SUFFIXES = (".md", ".markdown", ".json")


class Playable(NamedTuple):
    game: Game[Any]
    copy: GameFile | None = None  # if it is a file


class Shelf:
    """A game in Python wins a name over the player's file, and that wins over one of ours."""

    def __init__(self, home: Home, library: Library | None = None) -> None:
        links = (path for each in home.game_folders for path in sorted(each.glob("[!.]*")))
        self._folders = (*home.game_folders, *filter(Path.is_symlink, links), SHIPPED)
        self._home = home
        self._library = library or open_library(*home.table_folders)

    def files(self) -> dict[str, Path]:
        """By name."""
        found: dict[str, Path] = {}
        for folder in self._folders:
            for path in sorted(folder.glob("[!.]*")):
                if path.suffix.lower() in SUFFIXES and path.is_file():
                    found.setdefault(spoken(name_of(path)), path)
        return {name_of(path): path for path in found.values()}

    def playable(self) -> tuple[list[Game[Any]], list[str]]:
        """Every game, and a sentence for each file that is left out."""
        games, left_out = list(GAMES), []
        for name, path in self.files().items():
            try:
                if not is_ruleset(path):
                    games.append(file_game(name, [self.sound_edition(path)]))
                elif self.sources(path)[0].path == path:  # An expansion is no game of its own.
                    games.append(self._read(path).game)
            except (BadInput, OSError):
                left_out.append(f"{path} cannot be played. See why: companion games check {name}")
        return games, left_out

    def locate(self, asked: str) -> Game[Any] | Path | None:
        """What a name, a title or a path stands for."""
        if game := _in_python(asked):
            return game
        path = Path(asked).expanduser()
        if path.suffix and path.is_file():
            return path
        files = self.files()
        wanted = spoken(name_of(path) if path.suffix.lower() in SUFFIXES else asked)
        if len(path.parts) > 1:
            return path if path.is_file() else None
        names = [name for name in files if spoken(name) == wanted]
        names = names or [game.name for game in self.playable()[0] if spoken(game.title) == wanted]
        return files[names[0]] if names else None

    def name_for(self, asked: str) -> str:
        """What a campaign of it records as its game, even if the file is gone or has faults."""
        found = self.locate(asked) or Path(asked)
        return name_of(found) if isinstance(found, Path) else found.name

    def find(self, asked: str) -> Playable:
        """BadInput gives every fault of a file."""
        found = self.locate(asked) or self._refuse(asked)
        return self._read(found) if isinstance(found, Path) else Playable(found)

    def newer_copy(self, asked: str, version: str) -> GameFile | None:
        """A ruleset that has not changed is not read, so that play resumes quickly."""
        path = self.file(asked)
        if is_ruleset(path) != version.startswith(RULESET):
            return None
        if is_ruleset(path) and not is_newer(version_of(self.sources(path)), version):
            return None
        return self._read(path).copy

    def sources(self, path: Path) -> list[Source]:
        return sources_of(path, filter(is_ruleset, self.files().values()))

    def _read(self, path: Path) -> Playable:
        place = None if path in self.files().values() else str(path.absolute())
        if is_ruleset(path):
            kept = compiled(sources := self.sources(path), self._home.games)
            game = ruleset_game(name_of(path), decoded_as(Rulebook, kept))
            return Playable(game, GameFile(version_of(sources), kept, place))
        edition = self.sound_edition(path)
        copy = GameFile(edition.version, encoded(edition), place)
        return Playable(file_game(name_of(path), [edition]), copy)

    def file(self, asked: str) -> Path:
        found = self.locate(asked) or self._refuse(asked)
        if not isinstance(found, Path):
            raise BadInput(f"{found.title} is not a game file. Try {listed(self.files(), 'or')}.")
        return found

    def edition(self, path: Path) -> Edition:
        if is_ruleset(path):
            raise BadInput(f"{path} is a ruleset, and no game in Markdown.")
        content = read_within(path, MAX_BYTES, "A game file")
        if "\0" in (text := decoded(content)):
            raise BadInput(f"{path} is not text. Save it as Markdown, in UTF-8.")
        return read_edition(text, printable(path.name), self._library.find)

    def sound_edition(self, path: Path) -> Edition:
        edition = self.edition(path)
        if faults := edition.program.faults:
            raise BadInput("\n".join(f"{path}:{line}: {sentence}" for line, sentence in faults))
        return edition

    def _refuse(self, asked: str) -> Path:
        if Path(asked).suffix.lower() in SUFFIXES or len(Path(asked).parts) > 1:
            raise BadInput(f"There is no file at {asked}. Check the name.")
        names = [*(game.name for game in GAMES), *self.files()]
        near = nearest(asked, names)
        advice = f"Did you mean {near}?" if near else f"Choose {listed(names[:20], 'or')}."
        raise BadInput(f"There is no game called {asked}. {advice}")


def is_ruleset(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def name_of(path: Path) -> str:
    """A file such as free.md keeps its suffix, to be told from the game of that name."""
    stem = printable(stem_of(path.name))
    return printable(path.name) if _in_python(stem) else stem


def _in_python(name: str) -> Game[Any] | None:
    return next((g for g in GAMES if spoken(name) in (spoken(g.name), spoken(g.title))), None)
