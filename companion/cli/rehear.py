"""`companion rehear`."""

from contextlib import closing

from companion.cli.opening import CampaignName, open_campaign, warn
from companion.errors import CompanionError
from companion.home import find_home
from companion.text import counted


def rehear(campaign: CampaignName = None) -> None:
    """Make fair copies of the stories whose recordings were kept."""
    import wave

    from rich.console import Console
    from rich.progress import track

    from companion.cli.idle import idle_context
    from companion.cli.listening import likenesses, open_copier
    from companion.evidence import Dictated
    from companion.games.entry import TOLD
    from companion.record.journals.files import journal_files
    from companion.record.renaming import characters_in
    from companion.session.fair_copies import revise
    from companion.session.state import DICTATING
    from companion.understanding.stories import with_edges

    home, changed = find_home(), 0
    with closing(open_copier(home)) as copier, open_campaign(campaign) as log:
        if not copier.is_installed:
            raise CompanionError("Fair copies need Whisper. Run: companion setup whisper")
        entries, context = log.entries, idle_context(home, likenesses(home), DICTATING)
        names = list(dict.fromkeys([*journal_files(log), *characters_in(entries.about_anyone())]))
        told = reversed(entries.last(TOLD, None))
        kept = [each for each in told if entries.recordings.path(each.mark).is_file()]
        for entry in track(kept, "Hearing again", console=Console(stderr=True), disable=not kept):
            try:
                heard = copier.copy(entries.recordings.sound(entry.mark), names).result()
            except (wave.Error, EOFError):
                warn(f"{entries.recordings.path(entry.mark)} is damaged, and was left out.")
                continue
            fair = with_edges(Dictated(heard), context).phrase.text  # without "end story"
            changed += revise(log, entry, entries.first_draft(entry), fair, names)
    if not kept:
        warn("No story here has a recording. They are kept with: companion play --keep-audio")
    print(f"Heard {counted(len(kept), 'story', 'stories')} again, and revised {changed}.")
