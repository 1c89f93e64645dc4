"""`companion games`."""

import json
import re
import sys
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.opening import AsJson, warn
from companion.errors import BadInput
from companion.home import find_home
from companion.text import counted, file_name, printable

if TYPE_CHECKING:
    from companion.games.script.playtest import Playtest
    from companion.games.script.program import Program
    from companion.shelf import Shelf
    from companion.tables.model import Fault

app = typer.Typer(
    help="List, write, check and add games.", no_args_is_help=True, rich_markup_mode=None
)

PLAYS = 200
_ALIKE = 0.34  # the share of their sounds in which two choices may differ and still be confused
_CHOICES_COMPARED = 50  # in one list
_BAR = 30  # characters
_SLOW = 1.0  # seconds of playtest before its progress is shown


@app.command("list")
def list_games(as_json: AsJson = False) -> None:
    """List the games that can be played."""
    games, left_out = _shelf().playable()
    for sentence in left_out:
        warn(sentence)
    rows = [
        {"name": game.name, "title": game.title, "players": _span(game.fewest_players, game.seats)}
        for game in games
    ]
    if as_json:
        print(json.dumps(rows))
        return
    width = max(len(game.name) for game in games)
    for row in rows:
        print(f"{row['name']:{width}}  {row['title']}, for {row['players']}")


@app.command()
def new(
    name: str,
    like: Annotated[
        str | None, typer.Option(metavar="GAME", help="Start from a copy of this game.")
    ] = None,
) -> None:
    """Write a game to start from, in your games folder."""
    from companion.games.script.document import with_title
    from companion.shelf import SHIPPED

    shelf, title = _shelf(), re.sub(r"(?i)\.md$", "", " ".join(printable(name).split()))
    text = shelf.edition(shelf.file(like) if like else SHIPPED.with_name("starter.md")).text
    if title.islower():
        title = title.replace("-", " ").capitalize()
    path = _free_path(shelf, f"{file_name(title).lower()}.md")
    _write(path, with_title(text, title).encode())
    print(printable(f"Wrote {path}\nEdit it, then: companion games check {path.stem}"))


@app.command()
def add(file: Path) -> None:
    """Check a game file or a Datasworn ruleset, and copy it into your games folder."""
    from companion.shelf import SUFFIXES, is_ruleset, name_of

    shelf = _shelf()
    source = shelf.file(str(file.absolute()))
    if is_ruleset(source):
        title, first = _checked_ruleset(shelf, source)
    else:
        program = shelf.sound_edition(source).program
        _refuse_faults(source, sorted(_playtest(program, PLAYS).faults.values()))
        title, first = program.title, source
    path = find_home().games / source.name.lstrip(".")
    if path.suffix.lower() not in SUFFIXES:
        path = path.with_suffix(".md")
    if not (path.is_file() and path.read_bytes() == source.read_bytes()):
        _write(_free_path(shelf, path.name), source.read_bytes())
    if first is None:
        print(printable(f"Added {title}. To play it, add the ruleset that it expands."))
    else:
        added = title if first == source else f"it to {title}"
        name = name_of(path if first == source else first)
        print(printable(f'Added {added}. Play it with: companion play "{name}"'))


def _checked_ruleset(shelf: "Shelf", path: Path) -> tuple[str, Path | None]:
    """Its title, and the file to play, if that has been added."""
    from companion.rulesets import RulesetMissing, title_of

    try:
        return shelf.find(str(path)).game.title, shelf.sources(path)[0].path
    except RulesetMissing:
        return title_of(path), None


@app.command()
def check(
    game: Annotated[str, typer.Argument(metavar="FILE_OR_NAME")],
    plays: Annotated[int, typer.Option(min=0, max=100_000, help="How many to play.")] = PLAYS,
    as_json: AsJson = False,
) -> None:
    """Name the line of every fault in a game file, and play it with random answers."""
    from companion.shelf import is_ruleset

    shelf = _shelf()
    path = shelf.file(game)
    if is_ruleset(path):
        title = shelf.find(str(path)).game.title
        print(json.dumps({"faults": [], "warnings": []}) if as_json else f"{title}: no faults.")
        return
    program = shelf.edition(path).program
    test = _playtest(program, 0 if program.faults else plays)
    faults = program.faults or sorted(test.faults.values())
    unreached = [] if faults else test.unreached()
    warnings = [*program.warnings, *_alike_choices(program)]
    if as_json:
        report = {
            "faults": [{"line": line, "message": sentence} for line, sentence in faults],
            "warnings": [{"line": line, "message": sentence} for line, sentence in warnings],
            "endings": dict(test.endings.most_common()),
            "questions": test.lengths(),
            "unreached": unreached,
        }
        print(json.dumps(report))
    else:
        never = [(line, "No play reached this.") for line in unreached]
        for line, sentence in sorted([*warnings, *never]):
            print(printable(f"{path}:{line}: warning: {sentence}"))
        if not faults:
            print(printable(f"{program.title}: no faults."), *_summary(test), sep="\n")
    _refuse_faults(path, faults)


def _shelf() -> "Shelf":
    from companion.shelf import Shelf

    return Shelf(find_home())


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def _free_path(shelf: "Shelf", file: str) -> Path:
    from companion.shelf import name_of

    path = find_home().games / file
    taken = path if path.exists() else shelf.locate(name_of(path))
    if isinstance(taken, Path) and taken.parent in find_home().game_folders:
        raise BadInput(f"{taken} is already there. Choose another name, or remove that file.")
    return path


def _write(path: Path, content: bytes) -> None:
    from companion.files import write_whole

    write_whole(path, content)


def _refuse_faults(path: Path, faults: "list[Fault]") -> None:
    if faults:
        raise BadInput("\n".join(f"{path}:{line}: {sentence}" for line, sentence in faults))


def _playtest(program: "Program", plays: int) -> "Playtest":
    import time

    from companion.games.script.playtest import Playtest

    test, shown = Playtest(program), time.monotonic()
    is_terminal, line = sys.stderr.isatty(), ""
    for done in test.plays(plays):
        # A terminal has one line rewritten. A log gets a new line, and less often.
        if time.monotonic() - shown > (_SLOW if is_terminal else 5 * _SLOW):
            shown, line = time.monotonic(), f"Playing: {done:,} of {plays:,}"
            print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
    if is_terminal:
        print(" " * len(line), end="\r", file=sys.stderr)
    return test


def _summary(test: "Playtest") -> list[str]:
    if not (lengths := test.lengths()):
        return []
    plays, width = len(test.questions), max(map(len, test.endings))
    block = "█" if "utf" in sys.stdout.encoding.lower() else "#"
    bars = (
        f"  {ending:{width}}  {block * max(round(_BAR * count / plays), 1):{_BAR}}  {count:,}"
        for ending, count in test.endings.most_common()
    )
    return [
        f"Endings in {counted(plays, 'play')} with random answers:",
        *bars,
        f"Questions in a play: usually {lengths['median']:,}, "
        f"and from {lengths['fewest']:,} to {lengths['most']:,}.",
    ]


def _alike_choices(program: "Program") -> "list[Fault]":
    from companion.games.script.values import as_written
    from companion.tables.model import Fault

    found = []
    for rule in program.rules:
        options = [each for each in rule.options[:_CHOICES_COMPARED] if each.line]
        for first, second in combinations(options, 2):
            labels = as_written(first.label), as_written(second.label)
            is_either = labels[0] == labels[1] and first.condition and second.condition
            if not is_either and _sound_alike(*labels):
                sentence = f'"{labels[0]}" and "{labels[1]}" sound alike. Reword one of them.'
                found.append(Fault(second.line, sentence))
    return found


def _sound_alike(first: str, second: str) -> bool:
    """Words that both have are no help in telling them apart, and no hindrance."""
    from companion.phrases.phonetics import phones, unlikeness
    from companion.phrases.words import spoken

    ours, theirs = spoken(first), spoken(second)
    own = [" ".join(w for w in a if w not in b) for a, b in ((ours, theirs), (theirs, ours))]
    compared = own if all(own) else [first, second]
    return ours == theirs or (all(map(phones, compared)) and unlikeness(*compared) <= _ALIKE)
