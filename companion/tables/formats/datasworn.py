"""Datasworn 0.0.10 and 0.1.0: every oracle and truth in a package, however deep it lies."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from companion.tables.build import faulty_table, numbered_table, unnumbered_table
from companion.tables.formats.enrichers import without_enrichers
from companion.tables.formats.jsonfile import Found, Node, span
from companion.tables.formats.markup import one_line, template
from companion.tables.formats.plain import without_html
from companion.tables.model import Row, Table
from companion.tables.pieces import link
from companion.text import printable

_LINK = re.compile(r"\[([^\[\]]*+)\]\((?:id:|datasworn:)?([^()\s]*+)\)")
_PLACEHOLDER = re.compile(r"\{\{(\w++)[:>]([^{}]*+)\}\}")
_BLOCK_START = re.compile(r"^ *+(?:[*>-]|#+) |\n\n", re.M)
_SAYS_NOTHING = re.compile(r"(?i)(?:table|oracle|column|part) (\w{1,2})")
_EMPHASIS = re.compile(r"(?<!\w)(__|\*\*|[_*`])(?=\S)([^\n]{1,1000}?)\1")
_TEXTS = ("text", "text2", "text3")


def read_datasworn(objects: list[Found], name: str) -> list[Table]:
    found = [each for each in objects if _is_oracle(each.node) or _shares_rolls(each.node)]
    paths = [_path(each, name) for each in found]
    uses = Counter(path[start:] for path in paths for start in range(len(path)))
    embedded = _embedded_ids(objects)
    tables = []
    for (node, _), path in zip(found, paths, strict=True):
        # As few of the collections' names as tell it from the others.
        start = next((n for n in reversed(range(len(path))) if uses[path[n:]] == 1), 0)
        aliases = [path[-1], " ".join(path[-2:]), " ".join(path[-2:]).replace(" Oracles ", " ")]
        if len(path) > 1 and (letter := _SAYS_NOTHING.fullmatch(path[-1])):
            table = _table(node, " ".join([*path[min(start, len(path) - 2) : -1], letter[1]]))
            aliases.append(path[-2])
        else:
            table = _table(node, " ".join(path[start:]))
        ids = tuple(filter(None, (node.text("_id") or embedded.get(id(node)),)))
        tables.append(replace(table, aliases=tuple(dict.fromkeys(aliases)), ids=ids))
    return tables


def _embedded_ids(objects: list[Found]) -> dict[int, str]:
    """In 0.0.10, the table within a truth has no id but the one that the truth's text uses."""
    return {
        id(node["table"]): match[2]
        for node, _ in objects
        if "table" in node and (match := _PLACEHOLDER.search(node.text("description")))
    }


def _is_oracle(node: Node) -> bool:
    if "rows" in node:
        return "oracle_type" in node or "dice" in node or node.get("type") == "oracle_rollable"
    return "dice" in node and "options" in node


def _shares_rolls(node: Node) -> bool:
    """Such a collection is a table too: one roll reads across its columns."""
    if node.get("oracle_type") != "table_shared_rolls" or "rows" in node:
        return False
    columns = node.children("contents")
    return len({tuple(map(_totals, column.children("rows"))) for column in columns}) == 1


def _path(found: Found, file_name: str) -> tuple[str, ...]:
    node, within = found
    name = node.name()
    if within and (not name or node.text("oracle_type").startswith("column")):
        # A column's name, such as "Outlands", means little without its table's.
        return (*within[:-1], f"{within[-1]} {name or 'detail'}")
    return (*within, name or file_name)


def _table(node: Node, name: str) -> Table:
    columns = node.children("contents") if _shares_rolls(node) else [node]
    entries = [column.children("rows") or column.children("options") for column in columns]
    numbered = any(map(_is_rolled, entries[0]))
    rows = [
        Row(_totals(across[0]), "; ".join(map(_result, across)), across[0].line)
        for across in zip(*entries, strict=False)
        if _is_rolled(across[0]) or not numbered
    ]
    if not rows:
        return faulty_table(name, node.line, f'"{name}" has no rows. Add some.')
    if blank := next((row for row in rows if not row.template), None):
        return faulty_table(name, blank.line, f'This row of "{name}" has no text. Write some.')
    if not numbered:
        return unnumbered_table(name, "", rows)
    return numbered_table(name, columns[0].text("dice"), rows)


def _is_rolled(row: Node) -> bool:
    return any(row.get(key) is not None for key in ("roll", "min", "max"))


def _totals(row: Node) -> tuple[range, ...]:
    ends = row.child("roll") or row
    return span(ends.get("min"), ends.get("max"))


def _result(row: Node) -> str:
    rolls = row.children("oracle_rolls")
    # A roll that is not automatic, or has dice of its own, is left to the player.
    due = {r.text("oracle"): r for r in rolls if r.get("auto") and not r.get("dice")}

    def linked(match: re.Match[str]) -> str:
        roll = due.pop(match[2], None)
        return _draw(roll, match[1]) if roll else match[1]

    def filled(match: re.Match[str]) -> str:
        due.pop(match[2], None)
        is_draw = match[1] in (*_TEXTS, "table")
        # In brackets, so that a missing oracle's name cannot pass for its result.
        return link(match[2], fallback=f"({_last_word(match[2])})") if is_draw else ""

    keys = _TEXTS if "text" in row else ("summary", "description")
    written = (row.child("template").text(key) or row.text(key) for key in keys)
    texts = [_one_line(_PLACEHOLDER.sub(filled, _LINK.sub(linked, each))) for each in written]
    text = (" – " if "text" in row else " ").join(filter(None, texts))
    draws = ", ".join(_draw(roll, _last_word(oracle)) for oracle, roll in due.items())
    return f"{text.rstrip('.:')}: {draws}" if text and draws else text or draws


def plain_text(markdown: str, for_table: Callable[[str], str]) -> str:
    """A rule's text. `for_table` gives the words that stand for an oracle which it shows."""

    def filled(match: re.Match[str]) -> str:
        return f"\n\n{for_table(match[2])}" if match[1] == "table" else ""

    rows = re.sub(r"(?m)^[-|: ]+$|^\||\| *$", "\n", _LINK.sub(r"\1", markdown)).replace("|", ":")
    blocks = _BLOCK_START.split(_PLACEHOLDER.sub(filled, rows))
    sentences = (" ".join(_EMPHASIS.sub(r"\2", without_html(each)).split()) for each in blocks)
    ended = (each if each[-1] in '.:;,!?”"…' else f"{each}." for each in sentences if each)
    return printable(" ".join(ended))


def _one_line(markdown: str) -> str:
    return one_line(list(map(template, _BLOCK_START.split(without_enrichers(markdown)))), ":")


def _draw(roll: Node, label: str) -> str:
    oracle, times = roll.text("oracle"), roll.text("number_of_rolls") or "1"
    unique = roll.get("duplicates") not in ("keep", "make_it_worse")
    return link(oracle, times=times, unique=unique, fallback=label if oracle else "")


def _last_word(oracle: str) -> str:
    return oracle.rpartition("/")[2].replace("_", " ")
