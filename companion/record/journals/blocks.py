"""The syntax of a journal: a block for each entry, among whatever else the player has written.

    **What was found**, told by Bo<!--7:k3x5f3a9sb2r-->

    A letter, folded the way my mother folds them.

    <!--8:0qd0c11drc2r,9:m4e-->
    *Hope: 3. · Supplies: 2.*

A block is a lead, which may be empty, then a marker, then one paragraph. A block of several
paragraphs closes with `<!--end-->`. The marker holds the entry's mark (7:k3x), a checksum (5f3a9),
its kind (s) and the time of day (b2r); in format 2 it ended at the checksum. That is of the words
as they were written, and tells a player's edit from a copy that is merely out of date. Dice and
counters that follow each other share one paragraph, whose marker lists the other marks.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, groupby
from typing import NamedTuple
from urllib.parse import unquote

from companion.games.entry import Kind
from companion.record.emphasis import spans_of
from companion.record.markdown import COMMENT, comments_in, unescaped, without_comments
from companion.record.store.records import DAY, digest

_MARK = r"\d{1,17}:[0-9a-z]{3}"
MARKER = re.compile(
    rf"<!--(?<!\\<!--)({_MARK})([0-9a-z]{{5}})(?:([a-z])([0-9a-z]{{3}})((?:,{_MARK})*))?-->"
)
_KINDS: dict[str, Kind] = {
    "h": "heading",
    "e": "event",
    "n": "narration",
    "r": "roll",
    "d": "draw",
    "a": "arrival",
    "x": "death",
    "m": "mark",
    "s": "story",
    "o": "note",
    "u": "eulogy",
}
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}
_END = "<!--end-->"
_BETWEEN = "·"
_LONGEST_RUN = 50  # entries in one paragraph, which a step writes again whole
# A heading or a line in italics ends there, even if the player writes right under it.
_PARAGRAPH = re.compile(r"(?m)#+ .*|[*_](?:.|\n(?!\n))*?[*_]$|\S.*(?:\n.*\S.*)*")
_PARAGRAPHS_SEARCHED = 8  # after a marker, for its entry
_DECORATION = re.compile(r"#+ (.*)|\*(.*)\*|_(.*)_|(.*)", re.DOTALL)
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])*)\]\([^\n]*?\.md>?\)")
_NO_STYLE = str.maketrans("", "", "\\*_")
# Chinese and Japanese have no spaces, so a formatter may break their lines anywhere.
GAP_IN_CJK = re.compile(r" (?=[\u2e80-\u9fff\uff00-\uffef])|(?<=[\u2e80-\u9fff\uff00-\uffef]) ")


class Block(NamedTuple):
    mark: str  # in format 1, only the number and its colon
    lead: str  # as Markdown, like the body
    body: str
    kind: Kind | None = None  # None over a day, and in formats 1 and 2
    time: str = ""
    entry: int = 0  # the number of its entry in this record, once that is known
    checksum: str = ""  # this and `edited` are for a block that was read
    edited: bool = False

    @property
    def is_day(self) -> bool:
        return self.mark.endswith(DAY)

    @property
    def place(self) -> tuple[int, bool]:
        return self.entry, not self.is_day

    def checksum_with(self, body: str) -> str:
        """Obsidian changes a link when its note is renamed, and that is no edit."""
        if self.kind is None:
            return digest(f"{words_of(self.lead)}\n{words_of(body)}", 5)
        return digest(f"{words_of(unlinked(self.lead))}\n{said_in(body)}", 5)


Piece = Block | str  # a str is the player's own text


def words_of(markdown: str) -> str:
    """Without wrapping, escapes, emphasis and comments: the part that no formatter changes."""
    bare = without_comments(markdown).translate(_NO_STYLE)
    words = " ".join(html.unescape(unquote(bare)).split())
    return words if words.isascii() else GAP_IN_CJK.sub("", unicodedata.normalize("NFC", words))


def said_in(markdown: str) -> str:
    """Its words, and then which of them are stressed and how."""
    spans = spans_of(unescaped(without_comments(markdown))) if re.search("[*_]", markdown) else ()
    stressed = (f"{span.styles}{words_of(span.text)}" for span in spans if span.styles)
    return "\n".join([words_of(markdown), *stressed])


def unlinked(lead: str) -> str:
    return _LINK.sub(r"\1", lead)


def undecorated(line: str) -> str:
    """Without the signs of a heading, or the emphasis around it all."""
    bare = _DECORATION.fullmatch(line.strip())
    assert bare is not None and bare.lastindex
    return bare[bare.lastindex]


def written(pieces: Iterable[Piece]) -> Iterator[str]:
    """Each with the blank line that follows it."""
    for is_run, group in groupby(pieces, _may_join_a_run):
        if is_run:
            run = [each for each in group if isinstance(each, Block)]
            for start in range(0, len(run), _LONGEST_RUN):
                yield _written_run(run[start : start + _LONGEST_RUN])
        else:
            yield from (f"{p}\n\n" if isinstance(p, str) else _written(p) for p in group)


def _may_join_a_run(piece: Piece) -> bool:
    if isinstance(piece, str) or piece.kind != "roll" or piece.edited or piece.lead:
        return False
    return bool(re.fullmatch(rf"\*[^{_BETWEEN}]+\*", piece.body))


def _written_run(run: Sequence[Block]) -> str:
    body = f" {_BETWEEN} ".join(each.body[1:-1] for each in run)
    others = "".join(f",{each.mark}" for each in run[1:])
    return _written(run[0]._replace(body=f"*{body}*", checksum=""), others)


def _written(block: Block, others: str = "") -> str:
    checksum = block.checksum or block.checksum_with(block.body)
    details = f"{_LETTERS[block.kind]}{block.time}{others}" if block.kind else ""
    gap, end = "\n\n" if block.lead else "\n", _END if "\n\n" in block.body else ""
    return f"{block.lead}<!--{block.mark}{checksum}{details}-->{gap}{block.body}{end}\n\n"


def marks_in(marker: re.Match[str]) -> list[str]:
    return [marker[1], *(marker[5] or "").split(",")[1:]]


def parse(content: str, stored: Callable[[str], str]) -> Iterator[Piece]:
    """`stored` gives an entry's text, which helps to tell an edited one from what is around it."""
    content = f"\n{content}"  # so that the first line starts like any other
    markers = list(MARKER.finditer(content))
    floors = [0, *(marker.end() for marker in markers)]
    starts = [_start_of_lead(content, *each) for each in zip(floors, markers, strict=False)]
    starts.append(len(content))
    yield from own_text(content[: starts[0]])
    for marker, start, stop in zip(markers, starts, starts[1:], strict=False):
        lead, marks = content[start : marker.start()], marks_in(marker)
        block = Block(marks[0], lead, "", _KINDS.get(marker[3]), marker[4] or "", 0, marker[2])
        text = content[marker.end() : stop]
        before, body, after = _around_body(block, text, map(stored, marks))
        block = block._replace(
            body=body.strip(), edited=block.checksum_with(body) != block.checksum
        )
        yield from own_text(before)
        yield from _members(block, marks, stored) if marks[1:] else [block]
        yield from own_text(after)


def own_text(text: str) -> Iterator[str]:
    if text.strip():
        yield text.strip("\n")


def _members(run: Block, marks: Sequence[str], stored: Callable[[str], str]) -> Iterator[Piece]:
    """None counts as edited. One whose words the record has never had is taken all the same."""
    parts = [each.strip() for each in undecorated(without_comments(run.body)).split(_BETWEEN)]
    yield from own_text(run.lead)
    if len(parts) == len(marks):
        for mark, part in zip(marks, parts, strict=True):
            yield Block(mark, "", f"*{part}*", run.kind, run.time)
    else:
        yield from (Block(mark, "", "", run.kind, run.time) for mark in marks)
        ours = {words_of(stored(mark)) for mark in marks}
        yield from (part for part in parts if part and words_of(part) not in ours)
    yield from comments_in(run.body)


def _start_of_lead(content: str, floor: int, marker: re.Match[str]) -> int:
    """A lead opens in bold, and may be wrapped over several lines."""
    line = max(floor, content.rfind("\n", floor, marker.start()) + 1)
    paragraph = max(floor, content.rfind("\n\n", floor, marker.start()))
    bold = content.rfind("\n**", paragraph, marker.start()) + 1
    return bold if bold and line < marker.start() else line


def _around_body(block: Block, text: str, stored: Iterable[str]) -> tuple[str, str, str]:
    """Cuts the text between two markers into what is before the body, the body, and the rest."""
    if end := re.search(rf"(?<!\\){_END}", text):
        return "", text[: end.start()], text[end.end() :]
    # A blank line inside a comment ends no paragraph.
    whole = (
        COMMENT.sub(lambda found: found[0].replace("\n", " "), text) if comments_in(text) else text
    )
    found = [each.span() for each in _PARAGRAPH.finditer(whole)][:_PARAGRAPHS_SEARCHED]
    pairs = combinations_with_replacement(found, 2)
    runs = [(text[:start], text[start:stop], text[stop:]) for (start, _), (_, stop) in pairs]
    if len(found) == 1:
        return runs[0]
    runs.append(("", "", text))
    for run in runs:
        if block.checksum_with(run[1]) == block.checksum:
            return run
    from rapidfuzz import fuzz  # slow to import, and seldom needed

    # The run of paragraphs most like the entry. If none is half like it, the first paragraph.
    was = _tokens(" ".join(stored))
    return max(runs, key=lambda run: fuzz.ratio(was, _tokens(run[1]), score_cutoff=50))


def _tokens(markdown: str) -> list[str]:
    return re.findall(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+", words_of(markdown))
