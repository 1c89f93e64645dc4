"""The commands that read what has been played, or add to it."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.opening import (
    AsJson,
    CampaignName,
    PlayerName,
    catch_up,
    open_campaign,
    shown_again_on_failure,
    warn,
)
from companion.errors import BadInput
from companion.home import find_home
from companion.text import decoded, printable

Words = Annotated[list[str], typer.Argument(metavar="TEXT")]
StoryOnly = Annotated[bool, typer.Option("--story-only", help="Leave out the dice.")]


class Format(StrEnum):
    md = "md"
    html = "html"
    json = "json"


def export(
    campaign: CampaignName = None,
    kind: Annotated[
        Format, typer.Option("--format", help="Markdown, a web page or JSON.")
    ] = Format.md,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to write it. Replaces FILE; - prints it."),
    ] = None,
    player: PlayerName = None,
    story_only: StoryOnly = False,
) -> None:
    """Write the chronicle, or one player's part of it."""
    from companion.journal import exports

    options = exports.Options(kind.value, player, story_only)
    with open_campaign(campaign, reading=True) as log:
        if str(out) in ("-", "/dev/stdout"):
            sys.stdout.buffer.write(exports.as_text(log, options).encode())
            return
        print(exports.export(log, out, options))
    named = out.suffix.lower().removeprefix(".") if out else kind
    if named != kind and named in list(Format):
        warn(f"It was written as {kind}, though its name says {named}. Add: --format {named}")


def journal(campaign: CampaignName = None, player: PlayerName = None) -> None:
    """Show a campaign's entries with their numbers, or one player's."""
    from companion.games.entry import TOLD
    from companion.games.seats import find_player
    from companion.journal.journals import journal_files, part_of

    with open_campaign(campaign, reading=True) as log:
        entries = log.entries.since()
        if player:
            entries = part_of(find_player(tuple(journal_files(log)), player), entries)
        for entry in entries:
            teller = f"{entry.speaker}: " if entry.speaker and entry.kind in TOLD else ""
            gap = "\n" * (entry.kind == "heading")
            print(printable(f"{gap}{entry.id:>4}  {teller}{entry.text.strip()}"))


def search(
    text: Words,
    campaign: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find entries in every campaign."""
    from companion.store import open_store
    from companion.store.search import search as find

    wanted = printable(" ".join(text))
    with open_store(find_home().database, reading=True) as store:
        names = [campaign] if campaign else [each.name for each in store.campaigns()]
        logs = [store.open(name) for name in names]
        for log in logs:
            catch_up(log)
        matches = find(store.db, wanted, logs[0].campaign.id if campaign else None)
    if as_json:
        found = [
            {"campaign": name, "entry": entry.id, "speaker": entry.speaker, "text": entry.text}
            for name, entry in matches
        ]
        print(json.dumps(found))
        return
    for match in matches:
        teller = f", {match.entry.speaker}" if match.entry.speaker else ""
        print(
            printable(f"{match.campaign}, entry {match.entry.id}{teller}: {match.passage(wanted)}")
        )
    if not matches:
        warn("Nothing was found.")


def read(
    campaign: CampaignName = None,
    player: PlayerName = None,
    story_only: StoryOnly = False,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE.wav", help="Write it to a file; needs no speaker.")
    ] = None,
) -> None:
    """Read the chronicle aloud, or one player's journal."""
    from companion.cli.say import speak
    from companion.journal import exports

    with open_campaign(campaign, reading=True) as log:
        lines = exports.reading(log, exports.Options(player=player, story_only=story_only))
    speak(lines, to)


def note(text: Words, campaign: CampaignName = None, player: PlayerName = None) -> None:
    """Add an entry to a campaign's journal."""
    from companion.journal.changes import add_note

    words = " ".join(text).encode(errors="surrogateescape")
    if not words.strip():
        raise BadInput('The note is empty. Try: companion note "Buy more dice."')
    with shown_again_on_failure(decoded(words)), open_campaign(campaign) as log:
        add_note(log, decoded(words).strip(), player)
        print(printable(f"Noted in {log.campaign.name}."))


def edit(
    entry: Annotated[
        int | None,
        typer.Argument(max=10**18, min=1, help="Its number. The last story, by default."),
    ] = None,
    campaign: CampaignName = None,
) -> None:
    """Open an entry in $EDITOR."""
    from companion.journal.changes import edit_entry, entry_to_edit
    from companion.store import open_store

    if entry and campaign is None:  # Search gives numbers from every campaign.
        with open_store(find_home().database) as store:
            campaign = store.holder_of(entry)
    with open_campaign(campaign) as log:
        print("Saved." if edit_entry(log, entry_to_edit(log, entry)) else "Nothing was changed.")
