"""The files of a Datasworn ruleset: its own, and those of the expansions that name it."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.errors import BadInput
from companion.files import read_within, write_whole
from companion.games.copies import RULESET, encoded
from companion.games.datasworn import Package, read_rulebook
from companion.text import decoded, printable

_HERE = Path(__file__).parent
MAX_BYTES = 20_000_000


class RulesetMissing(BadInput):
    pass


class _Head(msgspec.Struct):
    id: str = msgspec.field(default="", name="_id")
    type: str = ""
    ruleset: str = ""


class Source(NamedTuple):
    path: Path
    text: str
    head: _Head

    @classmethod
    def at(cls, path: Path) -> "Source":
        text, head = decoded(read_within(path, MAX_BYTES, "A ruleset")), _Head()
        # Reading it whole says what is wrong, and where.
        with suppress(ValueError, RecursionError):
            head = msgspec.json.decode(text, type=_Head)
        return cls(path, text, head)


def sources_of(path: Path, added: Iterable[Path]) -> list[Source]:
    """The ruleset's first. `path` may be an expansion of one that has been added."""
    own, others = Source.at(path), []
    for other in added:
        with suppress(BadInput, OSError):
            others += [] if other.samefile(path) else [Source.at(other)]
    sources = [own, *(each for each in others if each.head.id != own.head.id)]
    base = own.head.ruleset if own.head.type == "expansion" else own.head.id
    rulesets = [each for each in sources if each.head.id == base and each.head.type != "expansion"]
    if not rulesets:
        raise RulesetMissing(
            f'{path} is an expansion of the ruleset "{printable(base)}". '
            "Add that one too: companion games add FILE.json"
        )
    expansions = (each for each in sources if each.head.type == "expansion")
    return [rulesets[0], *(each for each in expansions if each.head.ruleset == base)]


def compiled(sources: Sequence[Source], folder: Path) -> str:
    """As a campaign keeps it. With a games folder, that is kept there too, to start play sooner."""
    cache = folder / f".ruleset-{_digest(sources[0].head.id)}"
    readers = (*_HERE.glob("games/*.py"), *_HERE.glob("tables/**/*.py"))
    key = _digest(repr((version_of(sources), sorted(each.stat().st_mtime for each in readers))))
    with suppress(OSError, ValueError):
        seal, _, body = cache.read_text("utf-8").partition("\n")
        if seal == _digest(key + body):
            return body
    body = encoded(read_rulebook([Package.of(str(each.path), each.text) for each in sources]))
    with suppress(OSError):  # Without it, only time is lost.
        if folder.is_dir():
            write_whole(cache, f"{_digest(key + body)}\n{body}")
    return body


def title_of(path: Path) -> str:
    return Package.of(str(path), Source.at(path).text).title


def version_of(sources: Iterable[Source]) -> str:
    """Each file's id and checksum."""
    return RULESET + " ".join(f"{_digest(each.head.id)}:{_digest(each.text)}" for each in sources)


def is_newer(version: str, than: str) -> bool:
    """A campaign never loses an expansion because its file has gone."""
    ours, theirs = ({file.partition(":")[0] for file in each.split()} for each in (version, than))
    return version != than and ours >= theirs


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
