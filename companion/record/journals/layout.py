"""What a journal or a note shows: its front matter and title, and a block for each entry."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import Literal

from companion.games.entry import TOLD, Kind
from companion.record.journals.blocks import Block
from companion.record.markdown import as_yaml, inline, literal, prose
from companion.record.store import Campaign, Stored
from companion.record.store.records import DAY, in_base_36, number_in

FileKind = Literal["journal", "person", "ledger", "chronicle", "sheet"]
TITLE = re.compile(r"^# (.+): the journal of (.+)$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"--- *\n((?:[\w\"'#][^\n]*:.*\n(?:.*\n)*?)??)(?:---|\.\.\.) *(?:\n|\Z)")
# A formatter that does not know front matter makes a rule and a heading of it.
_VALUE = r'(?:"[^\n]*?"|[^:\n]*)'
_FLATTENED = re.compile(
    rf"_+\n\n## campaign: {_VALUE} (?:player|name): {_VALUE} game: {_VALUE} started: [\d-]+"
    r"(?: record: \S+)?\n"
)


def title_of(campaign: str, player: str) -> str:
    return f"# {inline(campaign)}: the journal of {inline(player)}"


def properties(campaign: Campaign, kind: FileKind, name: str) -> dict[str, object]:
    return {
        "campaign": campaign.name,
        "player" if kind == "journal" else "name": name,
        "game": campaign.game,
        "started": date.fromisoformat(campaign.started_at[:10]),
        "record": f"{campaign.uid}-{kind}",
    }


def split_front_matter(content: str) -> tuple[str, str]:
    """Its lines, and the rest of the file."""
    content = re.sub(r"\r\n?", "\n", content)  # whichever editor saved it
    if found := _FRONT_MATTER.match(content):
        return found[1], content[found.end() :]
    flattened = _FLATTENED.match(content)
    return "", content[flattened.end() :] if flattened else content


def with_properties(theirs: str, ours: Mapping[str, object], overwrite: bool) -> str:
    """The player's lines stay as they are. Ours are added, and after a renaming are overwritten."""
    for key, value in ours.items():
        line = f"{key}: {as_yaml(value)}\n"
        if not (found := _property(key).search(theirs)):
            theirs += line
        elif overwrite:
            theirs = theirs[: found.start()] + line + theirs[found.end() :]
    return f"---\n{theirs}---\n\n"


def without_properties(theirs: str, ours: Iterable[str]) -> str:
    for key in ours:
        theirs = _property(key).sub("", theirs)
    return f"---\n{theirs}---" if theirs.strip() else ""


def _property(key: str) -> re.Pattern[str]:
    return re.compile(rf"^{key}:.*\n(?:[ -].*\n)*", re.MULTILINE)


def body_of(kind: Kind, text: str) -> str:
    if kind in TOLD:
        return prose(text)
    return f"### {inline(text)}" if kind == "heading" else f"*{inline(text)}*"


def blocks_of(
    entries: Iterable[Stored],
    previous: Stored | None,
    link_to: Callable[[Stored], str | None],
    owner: str | None = None,
) -> Iterator[Block]:
    """`previous` is the entry above the first. `link_to` gives the address of a person's note.
    The journal's `owner` is not named over each of their own stories."""
    for entry in entries:
        if previous is None or previous.at[:10] != entry.at[:10]:
            day = f"## {date.fromisoformat(entry.at[:10]):%A %Y-%m-%d}"
            yield Block(f"{number_in(entry.mark)}:{DAY}", "", day, entry=entry.id)
        lead = _lead_of(entry, previous, link_to(entry), owner)
        body = body_of(entry.kind, entry.text)
        yield Block(entry.mark, lead, body, entry.kind, _time_of(entry.at), entry.id)
        previous = entry


def _time_of(at: str) -> str:
    """In steps of two seconds, of which three digits can count a day's."""
    return in_base_36((int(at[11:13]) * 3600 + int(at[14:16]) * 60 + int(at[17:19])) // 2, 3)


def time_in(block: Block) -> timedelta:
    """Since midnight. A journal of format 1 or 2 does not say, and gets noon."""
    return timedelta(seconds=2 * int(block.time[::-1], 36)) if block.time else timedelta(hours=12)


def _lead_of(entry: Stored, previous: Stored | None, link: str | None, owner: str | None) -> str:
    """Its caption, and the question that it answers unless the entry above has just asked it."""
    if link:
        caption = f"[{literal(entry.topic or entry.about or '')}]({link})"
    else:
        caption = inline(entry.topic) if entry.kind in TOLD else ""
    if entry.kind not in TOLD:
        return f"**{caption}**" if caption else ""
    is_above = previous and previous.kind not in TOLD and previous.text.endswith(entry.asked or "")
    asked = "" if is_above else inline((entry.asked or "").removeprefix(f"{entry.speaker}: "))
    if not caption:
        is_guest = entry.speaker not in (None, owner)
        teller = f"Told by {inline(entry.speaker or '')}" if is_guest else ""
        return f"**{asked}** {teller}".strip() if asked else teller and f"**{teller}**"
    teller = f", told by {inline(entry.speaker)}" if entry.speaker else ""
    return f"**{caption}**{teller}" + (f"  \n*{asked}*" if asked else "")
