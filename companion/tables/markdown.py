"""The Markdown reader: pipe tables and lists, each named by the heading above it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from markdown_it.token import Token

from companion.errors import BadInput
from companion.tables.build import numbered_table, unnumbered_table
from companion.tables.grid import Line, read_grid
from companion.tables.keys import read_key, split_dice
from companion.tables.markup import clean_text, content_lines, parser
from companion.tables.model import Fault, Row, Table
from companion.text import folded

_LISTS = ("bullet_list_open", "ordered_list_open")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_KEYED_ITEM = re.compile(r"([0-9]+(?:(?: ?[-–—] ?|, ?)[0-9]+)*\+?)([.:)]| [-–—])? (.+)")


def read_markdown(text: str, name: str) -> list[Table]:
    """Every table in the text, or BadInput if any has a fault. `name` is the file's."""
    tables = scan_markdown(text, name)
    faults = [fault.in_file(name) for table in tables for fault in table.faults]
    if faults:
        raise BadInput("\n".join(faults))
    return tables


def scan_markdown(text: str, name: str) -> list[Table]:
    """Every table in the text, each with its own faults and a name of its own."""
    tables, taken = [], set[str]()
    numbers: dict[str, Iterator[int]] = {}
    for table in _Document(text).tables(name):
        unique = table.name
        while folded(unique) in taken:
            unique = f"{table.name} {next(numbers.setdefault(table.name, count(2)))}"
        taken.add(folded(unique))
        tables.append(replace(table, name=unique))
    return tables


class _Document:
    def __init__(self, text: str) -> None:
        self.lines = content_lines(text)
        self.tokens = parser().parse("\n".join(line for _, line in self.lines))

    def tables(self, file_name: str) -> Iterator[Table]:
        name, dice = file_name, ""
        for block in self._blocks():
            kind = block[0].type
            if kind == "heading_open":
                title, dice = split_dice(clean_text(block[1]))
                name = title.rstrip(":") or file_name
            elif kind == "table_open":
                yield from self._pipe_table(name, dice, block)
            elif kind in _LISTS:
                yield from self._list(name, dice, block)
            elif kind == "paragraph_open" and re.search(r"^\|.*\n\s*\|", block[1].content, re.M):
                sentence = (
                    "These rows need a line like |---|---| under the header, one --- a column."
                )
                yield Table(name, dice, (), (Fault(self._number(block[0]), sentence),))

    def _blocks(self) -> list[list[Token]]:
        """The outermost blocks, seen through quotes. A list that carries on is one block."""
        blocks: list[list[Token]] = []
        open_list: list[Token] = []
        block: list[Token] = []
        depth = 0
        for token in self.tokens:
            if token.tag == "blockquote":
                continue
            if depth == 0:
                if not (open_list and _carries_on(open_list, token, block is open_list)):
                    blocks.append([])
                    if token.type in (*_LISTS, "heading_open"):
                        open_list = blocks[-1] if token.type in _LISTS else []
                block = open_list if token.type in _LISTS else blocks[-1]
            block.append(token)
            depth += token.nesting
        return blocks

    def _number(self, token: Token) -> int:
        return self._source(token)[0]

    def _source(self, token: Token) -> tuple[int, str]:
        return self.lines[token.map[0] if token.map else 0]

    def _pipe_table(self, name: str, dice: str, block: list[Token]) -> list[Table]:
        lines: list[Line] = []
        sources = []
        for token in block:
            if token.type == "tr_open":
                number, source = self._source(token)
                lines.append(Line(number, []))
                sources.append(source)
            elif token.type == "inline":
                lines[-1].cells.append(clean_text(token))
        # Markdown takes a sentence right under a table for one more row.
        while "|" not in sources[-1]:
            del lines[-1], sources[-1]
        if not any(lines[0].cells) and [_is_bold(row) for row in sources[1:3]] == [True, False]:
            del lines[0], sources[0]
        sentence = r"This row has more cells than the header. Write a | inside a result as \|."
        faults = tuple(
            Fault(line.number, sentence)
            for line, source in zip(lines, sources, strict=True)
            if any(map(str.strip, _cells(source)[len(line.cells) :]))
        )
        return [Table(name, dice, (), faults)] if faults else read_grid(name, dice, lines)

    def _list(self, name: str, dice: str, block: list[Token]) -> list[Table]:
        items: list[tuple[Token, list[str]]] = []
        depth = 0
        for token in block:
            if token.type == "list_item_open" and depth == 1:
                items.append((token, []))
            elif token.type == "inline":
                items[-1][1].append(clean_text(token))
            elif token.type == "table_open":
                sentence = "This table is inside a list. Take away its indent."
                return [Table(name, dice, (), (Fault(self._number(token), sentence),))]
            depth += token.nesting
        rows = [
            Row(read_key(token.info), _joined(parts), self._number(token))
            for token, parts in items
            if any(parts)
        ]
        return [_list_table(name, dice, rows)] if rows else []


def _carries_on(earlier: list[Token], token: Token, adjacent: bool) -> bool:
    """A change of bullet starts a new list in Markdown, and so does a note between two numbers."""
    if token.type != earlier[0].type:
        return False
    return adjacent or token.attrs.get("start", 1) not in (0, 1)


def _cells(source: str) -> list[str]:
    return _CELL_EDGE.split(source.lstrip("> \t").removeprefix("|"))


def _is_bold(source: str) -> bool:
    """Under a blank header, a bold row is the real one."""
    return all(cell.strip().startswith("**") for cell in _cells(source) if cell.strip())


def _joined(parts: list[str]) -> str:
    """An item and whatever is nested under it, as one result."""
    parts = list(filter(None, parts))
    ended = (part if part[-1] in ".:;,!?" else f"{part};" for part in parts[:-1])
    return " ".join([*ended, parts[-1]])


def _list_table(name: str, dice: str, rows: list[Row]) -> Table:
    # Markdown lets every item of a numbered list be "1."
    if len({row.totals for row in rows}) > 1:
        return numbered_table(name, dice, rows)
    keyed = [match for row in rows if (match := _KEYED_ITEM.fullmatch(row.text))]
    # "1-3 Slugs" and "4: Moles" have keys, but "10 coins" and "20 coins" have none.
    marked = any(match[2] or not match[1].isdigit() for match in keyed)
    if marked and len(keyed) == len(rows) > 1 and all(read_key(match[1]) for match in keyed):
        pairs = zip(keyed, rows, strict=True)
        return numbered_table(name, dice, [Row(read_key(m[1]), m[3], row.line) for m, row in pairs])
    return unnumbered_table(name, dice, rows)
