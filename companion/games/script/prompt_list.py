"""A file with no rules: its prompts are dealt, and asked of each player in turn."""

import re
from dataclasses import replace

from companion.games.script.document import Document, Line, Section, lines_in, mark
from companion.games.script.piles import BRACE, Pile, has_rows
from companion.tables.build import unnumbered_table
from companion.tables.formats.markdown import scan_markdown
from companion.tables.keyed import with_suits_joined
from companion.tables.model import Fault, Table

DECK = "the prompts"
# A prompt that is no question is a whole sentence, and does not start as a thing or a fact does.
_BIDS = re.compile(r"(?!(?:An?|The|One|Some|You|This|It|Each|\d+) )(?:\S+ ){2,}\S*[.!…][\"”]?$")
_ABOUT_PLAYING = re.compile(
    r"(?i)^(?:how to play|rules|set-? ?up|instructions|credits|what you.* need)$"
)


def as_prompt_list(document: Document) -> tuple[list[Section], Pile] | None:
    """None if the file is all prose."""
    text = document.text.replace("{", BRACE)
    tables = with_suits_joined(scan_markdown(text, "prompts"), "prompts")
    is_listed = any(map(has_rows, document.sections))
    longest = max(reversed(tables), key=lambda table: len(table.rows), default=None)
    # A list in the introduction, of what you need, say, is shorter and asks nothing.
    decks = [each for each in tables if _asks(each) or (is_listed and each is longest)]
    decks = [each for each in decks if not _ABOUT_PLAYING.search(each.name)] or decks
    if not decks:
        return None
    rows = [row for table in decks for row in table.every_row]
    if not all(table.has_cards for table in decks):
        rows = [replace(row, card=None) for row in rows]
    faults = tuple(fault for table in decks for fault in table.faults)
    deck = replace(unnumbered_table(DECK, "", rows), faults=faults)
    first = min([row.line for row in rows] + [fault.line for fault in faults])
    told = [
        line._replace(has_blanks=False)
        for section in document.sections
        for line in lines_in(section.blocks)
        if line.number < first and not line.is_header
    ]
    for unused in (table for table in tables if table not in decks and table.rows):
        if unused.rows[0].line > first:
            sentence = f'"{unused.name}" is left out, since few of its rows ask a question.'
            document.warnings.append(Fault(unused.rows[0].line, sentence))
    rules = (f"deal {DECK}", "next player", f"if left in {DECK} > 0", "go to each turn")
    turn = Section("each turn", 0, blocks=[Line(0, "".join(map(mark, rules)))])
    pile = Pile(deck, lambda row: [_question(row.line, row.text)])
    return [Section("", 1, blocks=[*told]), turn], pile


def _asks(table: Table) -> bool:
    asking = sum("?" in row.template or bool(_BIDS.match(row.text)) for row in table.rows)
    return table.has_cards or 2 * asking >= max(len(table.rows), 1)


def _question(number: int, text: str) -> Line:
    return Line(number, mark("ask", number) + text.replace(BRACE, "{"), has_blanks=False)
