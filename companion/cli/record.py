"""The commands that read what has been played, or add to it."""

import json
import sys
from enum import StrEnum
from functools import partial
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
from companion.text import mended, printable

Words = Annotated[list[str], typer.Argument(metavar="TEXT")]
StoryOnly = Annotated[bool, typer.Option("--story-only", help="Leave out the dice.")]


class Format(StrEnum):
    md = "md"
    html = "html"
    json = "json"
    epub = "epub"
    pdf = "pdf"
    lonelog = "lonelog"


def export(
    campaign: CampaignName = None,
    kind: Annotated[
        Format, typer.Option("--format", help="What kind of file. Markdown, by default.")
    ] = Format.md,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Where to write it. Replaces FILE; - prints it."
        ),
    ] = None,
    player: PlayerName = None,
    story_only: StoryOnly = False,
) -> None:
    """Write the chronicle, or one player's part of it."""
    from companion.record.chronicle import exports
    from companion.record.chronicle.exported import Options

    options = Options(kind.value, player, story_only)
    with open_campaign(campaign, reading=True) as log:
        if out in (Path("-"), Path("/dev/stdout")):
            if kind in (Format.epub, Format.pdf) and sys.stdout.isatty():
                raise BadInput(f"A terminal cannot show {kind.upper()}. Give --out a file's name.")
            sys.stdout.buffer.write(exports.as_bytes(log, options))
            return
        print(exports.export(log, out, options))
    named = out.suffix.lower().removeprefix(".") if out else kind
    if named != kind and named in list(Format) and (kind, named) != (Format.lonelog, Format.md):
        warn(f"It was written as {kind}, though its name says {named}. Add: --format {named}")


def journal(campaign: CampaignName = None, player: PlayerName = None) -> None:
    """Show a campaign's entries with their numbers, or one player's."""
    from companion.games.entry import TOLD
    from companion.games.seats import find_player
    from companion.record.journals.files import journal_files
    from companion.record.journals.journal import part_of

    with open_campaign(campaign, reading=True) as log:
        entries = log.entries.since()
        if player:
            entries = part_of(find_player(tuple(journal_files(log)), player), entries)
        for entry in entries:
            teller = f"{entry.speaker}: " if entry.speaker and entry.kind in TOLD else ""
            gap = "\n" if entry.kind == "heading" else ""
            print(printable(f"{gap}{entry.id:>4}  {teller}{entry.text.strip()}"))


def search(
    text: Words,
    campaign: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find entries in every campaign."""
    from companion.record.journals.own_words import for_search
    from companion.record.store import open_store
    from companion.record.store.search import search as find

    wanted = printable(mended(" ".join(text)))
    with open_store(find_home(), reading=True) as store:
        names = [campaign] if campaign else [each.name for each in store.campaigns()]
        logs = [store.open(name) for name in names]
        catch_up(*logs)
        only = logs[0].campaign.id if campaign else None
        matches = find(store.db, wanted, only, list(for_search(logs)))
    if as_json:
        found = [
            {"campaign": name, "entry": entry.id, "speaker": entry.speaker, "text": entry.text}
            | ({"entry": None, "file": str(file)} if file else {})
            for name, entry, file in matches
        ]
        print(json.dumps(found))
        return
    for match in matches:
        teller = f", {match.entry.speaker}" if match.entry.speaker else ""
        place = f"in {match.file.name}" if match.file else f"entry {match.entry.id}{teller}"
        print(printable(f"{match.campaign}, {place}: {match.passage(wanted)}"))
    if not matches:
        warn("Nothing was found.")


def read(
    campaign: CampaignName = None,
    player: PlayerName = None,
    story_only: StoryOnly = False,
    to: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            readable=False,
            help="Write an audiobook: .mp3, .ogg, .opus, .flac or .wav.",
        ),
    ] = None,
) -> None:
    """Read the chronicle aloud, or one player's journal."""
    from companion.cli.say import speak, write_speech
    from companion.record.chronicle import exports
    from companion.record.chronicle.exported import Options
    from companion.voice.speech.audiobook import check_name

    options = Options(player=player, story_only=story_only)
    with open_campaign(campaign, reading=True) as log:
        if to:
            check_name(to)
            render = partial(write_speech, title=log.campaign.name)
            exports.export_audio(log, to, options, render)
            return
        passages = exports.reading(log, options)
    speak([words for words, _ in passages if words])


def note(text: Words, campaign: CampaignName = None, player: PlayerName = None) -> None:
    """Add an entry to a campaign's journal."""
    from companion.record.changes import add_note

    words = mended(" ".join(text))
    if not words.strip():
        raise BadInput('The note is empty. Try: companion note "Buy more dice."')
    with shown_again_on_failure(words), open_campaign(campaign) as log:
        add_note(log, words.strip(), player)
        print(printable(f"Noted in {log.campaign.name}."))


def edit(
    entry: Annotated[
        int | None,
        typer.Argument(max=10**18, min=1, help="Its number. The last story, by default."),
    ] = None,
    campaign: CampaignName = None,
) -> None:
    """Open an entry in $EDITOR."""
    from companion.record.changes import edit_entry, entry_to_edit
    from companion.record.store import open_store

    if entry and campaign is None:  # Search gives numbers from every campaign.
        with open_store(find_home()) as store:
            campaign = store.holder_of(entry)
    with open_campaign(campaign) as log:
        print("Saved." if edit_entry(log, entry_to_edit(log, entry)) else "Nothing was changed.")


def rename(old: str, new: str, campaign: CampaignName = None) -> None:
    """Give a player or a character another name, everywhere. In play, undo takes it back."""
    from companion.session.renaming import rename_outside_play

    with open_campaign(campaign) as log:
        print(printable(rename_outside_play(log, printable(old), printable(new))))
