"""Reads a ruleset and its expansions from Datasworn JSON, versions 0.0.10 and 0.1.0.

The file is a stranger's text. Its words are only ever told, and a fault names its line.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple, cast, get_args

from companion.errors import BadInput
from companion.games.rulebook import Ability, Asset, Meter, Move, Roll, Rulebook, Way
from companion.phrases.words import words
from companion.tables.formats.datasworn import plain_text, read_datasworn
from companion.tables.formats.jsonfile import Found, Node, read_objects
from companion.tables.formats.plain import without_markup
from companion.tables.model import Table
from companion.tables.names import named_apart
from companion.text import folded, listed, printable

MOST_OF_A_KIND = 2_000  # moves or assets
MOST_COUNTERS = 50  # stats, meters or tracks
LONGEST_NAME, LONGEST_TEXT = 100, 20_000  # characters
_LEFT_TO_THE_PLAYER = ("asset_option", "attached_asset_control", "attached_asset_option")
_VERDICTS = ("strong hit", "weak hit", "miss")
_CREATIVE_COMMONS = re.compile(r"https?://creativecommons\.org/licenses/([a-z-]+)/([\d.]+)/?")


class Package(NamedTuple):
    """One file."""

    file: str
    top: Node
    objects: list[Found]

    @classmethod
    def of(cls, file: str, text: str) -> "Package":
        try:
            objects = read_objects(text.replace("\x02", "\ufffd"))
        except BadInput as error:
            raise BadInput(f"{file}: {str(error).partition('. ')[0]}. Mend it.") from error
        if not objects or objects[0].node.text("type") not in ("ruleset", "expansion"):
            raise BadInput(
                f'{file} is no Datasworn ruleset: its "type" must be "ruleset" or "expansion". '
                "For a file of tables, use: companion tables add"
            )
        return cls(file, objects[0].node, objects)

    @property
    def title(self) -> str:
        return self.name(Node(), without_markup(self.top.text("title")) or self.top.text("_id"))

    def fault(self, node: Node, sentence: str) -> BadInput:
        return BadInput(f"{self.file}:{node.line}: {sentence}")

    def name(self, node: Node, otherwise: str = "") -> str:
        name = " ".join(printable(node.name() or node.text("label") or otherwise).split())
        if not words(name) or len(name) > LONGEST_NAME:
            raise self.fault(node, f"This needs a name, of at most {LONGEST_NAME} characters.")
        return name

    def number(self, node: Node, key: str, otherwise: int) -> int:
        given = otherwise if node.get(key) is None else node[key]
        if not (found := re.fullmatch(r"(-?[0-9]{1,9})(?:\.0)?", str(given))):
            raise self.fault(node, f'"{key}" must be a whole number, of up to nine digits.')
        return int(found[1])

    def members(self, node: Node, key: str, most: int) -> dict[str, Node]:
        found = node.get(key) or {}
        if not isinstance(found, dict) or not all(isinstance(e, Node) for e in found.values()):
            raise self.fault(node, f'"{key}" must be an object, with an object for each one.')
        if len(found) > most:
            raise self.fault(node, f'"{key}" can have {most:,} members, and has {len(found):,}.')
        return found

    def collected(self, node: Node, key: str) -> Iterator[Node]:
        """The contents of the collections under the key, however deep."""
        for collection in self.members(node, key, MOST_OF_A_KIND).values():
            yield from self.members(collection, "contents", MOST_OF_A_KIND).values()
            yield from self.collected(collection, "collections")


def read_rulebook(packages: Sequence[Package]) -> Rulebook:
    """The ruleset comes first, and wins a clash of names."""
    return _Reader(packages).rulebook()


class _Reader:
    def __init__(self, packages: Sequence[Package]) -> None:
        self._packages = packages
        self._oracles = _oracles(packages)
        self._tables = {key: table.name for table in self._oracles for key in table.ids}
        self._stats = {key: each.name(node, key) for each, key, node in self._rules("stats")}
        meters = self._rules("condition_meters")
        self._meters = {key: _meter(each, node, each.name(node, key)) for each, key, node in meters}
        self._tracks = {
            key: each.name(node, key).removesuffix(" track")
            for each, key, node in self._rules("special_tracks")
        }
        self._assets = [(p, node) for p in packages for node in p.collected(p.top, "assets")]

    def rulebook(self) -> Rulebook:
        first = self._packages[0]
        assets: dict[str, Asset] = {}
        for package, node in self._assets:
            assets.setdefault(folded(package.name(node)), self._asset(package, node))
        moves = self._moves()
        if max(len(moves), len(assets)) > MOST_OF_A_KIND:
            sentence = f"A ruleset can have {MOST_OF_A_KIND:,} moves, and as many assets."
            raise first.fault(first.top, sentence)
        return Rulebook(
            title=first.title.removesuffix(" Rulebook"),
            credit=" ".join(map(_credit, self._packages)),
            stats=tuple(self._stats.values()),
            meters=tuple(self._meters.values()),
            impacts=dict(self._impacts()),
            tracks=tuple(self._tracks.values()),
            moves=tuple(moves),
            assets=tuple(assets.values()),
            oracles=tuple(self._oracles),
        )

    def _rules(self, kind: str) -> Iterator[tuple[Package, str, Node]]:
        for package in self._packages:
            members = package.members(package.top.child("rules"), kind, MOST_COUNTERS)
            yield from ((package, key, node) for key, node in members.items())

    def _impacts(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        for package, _, category in self._rules("impacts"):
            for key, node in package.members(category, "contents", MOST_COUNTERS).items():
                stopped = _texts(node, "prevents_recovery")
                meters = (self._meters[each].name for each in stopped if each in self._meters)
                yield package.name(node, key), tuple(meters)

    def _moves(self) -> list[Move]:
        moves: dict[str, Move] = {}
        for package in self._packages:
            for node in package.collected(package.top, "moves"):
                move = self._move(package, node)
                if node.get("replaces") or folded(move.name) not in moves:
                    moves[folded(move.name)] = move
        for package, asset in self._assets:
            for ability in asset.children("abilities"):
                for node in package.members(ability, "moves", MOST_COUNTERS).values():
                    move = replace(self._move(package, node, asset), asset=package.name(asset))
                    moves.setdefault(folded(move.name), move)
        return list(moves.values())

    def _move(self, package: Package, node: Node, asset: Node | None = None) -> Move:
        name, roll = package.name(node), node.text("roll_type")
        if roll not in get_args(Roll):
            kinds = listed(get_args(Roll), "or")
            raise package.fault(node, f'The "roll_type" of {name} must be {kinds}.')
        given = node.child("outcomes")
        outcomes = {v: self._text(package, given.child(v.replace(" ", "_"))) for v in _VERDICTS}
        if roll != "no_roll" and (lacking := [v for v in _VERDICTS if not outcomes[v]]):
            raise package.fault(node, f"{name} has no text for a {lacking[0]}. Write its outcome.")
        conditions = node.child("trigger").children("conditions")
        ways = (way for each in conditions for way in self._ways(package, each, asset))
        text = self._text(package, node)
        return Move(name, cast(Roll, roll), text, tuple(dict.fromkeys(ways)), outcomes)

    def _ways(self, package: Package, condition: Node, asset: Node | None) -> Iterator[Way]:
        method, counters = condition.text("method"), list[str]()
        for option in condition.children("roll_options"):
            if option.text("using") == "custom":
                value = package.number(option, "value", 0)
                yield Way((package.name(option, option.text("name") or str(value)),), value=value)
            else:
                counters += self._counters(package, option, asset)
        if method in ("highest", "lowest") and len(counters) > 1:
            yield Way(tuple(counters), method)
        else:
            yield from (Way((each,)) for each in counters)

    def _counters(self, package: Package, option: Node, own: Node | None) -> list[str]:
        """Those that a roll option may mean."""
        using = folded(option.text("using"))
        if using in ("stat", "condition_meter"):
            known = self._stats | {key: meter.name for key, meter in self._meters.items()}
            if (key := option.text(using)) not in known:
                sentence = f'This rolls "{printable(key)[:LONGEST_NAME]}", which the rules lack.'
                raise package.fault(option, f"{sentence} They have {listed(known) or 'none'}.")
            return [known[key]]
        if using == "asset_control":
            patterns = _texts(option, "assets")
            return [
                _meter_name(each, node, control)
                for each, node in self._assets
                if (node is own and not patterns)
                or any(fnmatchcase(node.text("_id"), pattern) for pattern in patterns)
                if (control := node.child("controls").child(option.text("control")))
            ]
        tracks = [name for key, name in self._tracks.items() if using in (key, f"{key}_track")]
        if not (tracks or using in _LEFT_TO_THE_PLAYER or using.endswith(("_track", "_legacy"))):
            sentence = '"using" must be a stat, a meter, an asset\'s control, a track or custom.'
            raise package.fault(option, sentence)
        return tracks

    def _asset(self, package: Package, node: Node) -> Asset:
        abilities = (
            Ability(
                package.name(each, str(n)), self._text(package, each), bool(each.get("enabled"))
            )
            for n, each in enumerate(node.children("abilities"), 1)
        )
        meters = (
            _meter(package, each, _meter_name(package, node, each))
            for each in node.children("controls")
            if each.text("field_type") == "condition_meter"
        )
        text, is_impact = self._text(package, node, "requirement"), node.get("count_as_impact")
        return Asset(package.name(node), text, tuple(abilities), tuple(meters), bool(is_impact))

    def _text(self, package: Package, node: Node, key: str = "text") -> str:
        if len(text := node.text(key)) > LONGEST_TEXT:
            raise package.fault(node, f"This text is over {LONGEST_TEXT:,} characters. Shorten it.")
        return plain_text(text, self._how_to_draw)

    def _how_to_draw(self, oracle: str) -> str:
        name = self._tables.get(oracle)
        return f'For the table, say "draw {name}".' if name else ""


def _oracles(packages: Sequence[Package]) -> list[Table]:
    """An expansion's table whose name is taken goes by a longer one."""
    tables: list[Table] = []
    for package in packages:
        taken = {folded(table.name) for table in tables}
        for table in read_datasworn(package.objects, package.title):
            if folded(table.name) in taken:
                longer = (each for each in table.aliases if folded(each) not in taken)
                name = min(longer, key=len, default=f"{package.title} {table.name}")
                table = replace(table, name=name, aliases=())
            tables.append(table)
    return named_apart(tables, "Oracle")


def _meter(package: Package, node: Node, name: str) -> Meter:
    low, high = package.number(node, "min", 0), package.number(node, "max", 5)
    if low > high:
        raise package.fault(node, f'The "min" of {name} is above its "max".')
    return Meter(name, low, high, min(max(package.number(node, "value", high), low), high))


def _meter_name(package: Package, asset: Node, control: Node) -> str:
    return f"{package.name(asset)} {package.name(control, 'meter')}"


def _texts(node: Node, key: str) -> list[str]:
    found = node.get(key)
    return [each for each in found if isinstance(each, str)] if isinstance(found, list) else []


def _credit(package: Package) -> str:
    top = package.top
    authors = listed(filter(None, (each.name() for each in top.children("authors"))))
    licence = " ".join(printable(top.text("license")).split())
    if known := _CREATIVE_COMMONS.fullmatch(licence):
        licence = f"CC {known[1].upper()} {known[2]} ({licence})"
    by, under = authors and f", by {authors}", licence and f", licensed under {licence}"
    return f"{package.title}{by}{under}."
