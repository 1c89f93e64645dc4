"""A command and a line of story are one step from each other, whichever a line was taken for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile

from companion.errors import BadInput
from companion.evidence import Dictated
from companion.phrases import Command
from companion.ports import Tone
from companion.record.store import Revision
from companion.session import stories
from companion.session.context import context_of
from companion.session.session import Response, Session
from companion.session.state import AT_A_STORY, IN_PLAY, LOBBY, Kept, NotKept
from companion.text import excerpt, joined
from companion.understanding.context import Line
from companion.understanding.meanings import Declined, FollowUp, Meaning, Told, Unclear
from companion.understanding.retries import is_retry

KEEP_THAT = Command("keep that")
_NEWEST = 2**62


@contextmanager
def remembering(session: Session, meaning: Meaning, line: Line) -> Iterator[None]:
    """Notes how things stand before a line, so that it can be read the other way afterwards."""
    state = session.state
    if meaning == KEEP_THAT:
        yield
        return
    if isinstance(meaning, Told) and not meaning.is_late:
        campaign = session.campaign
        newest = next(campaign.log.entries.before(_NEWEST), None)
        kept = Kept(
            meaning.phrase.text, meaning.near, campaign.position, newest.id if newest else 0
        )
        if state.held or meaning.then:  # more happens than that a line is kept
            state.forget_slips()
            kept = replace(kept, text="", near="")
        yield
        state.keep(kept)
        return
    is_unused = (
        isinstance(meaning, Command | Unclear | FollowUp | Declined) and session.mode in IN_PLAY
    )
    before = as_it_stands(session, [line.phrase] if is_unused else [], line.typed)
    state.pass_over(before)
    yield
    if isinstance(meaning, Command) and before:
        state.pass_over(replace(before, command=meaning))
    if not isinstance(meaning, Unclear | FollowUp):
        state.forget_slips()


def as_it_stands(session: Session, phrases: Sequence[Dictated], typed: bool) -> NotKept | None:
    """What "keep that" would need, to keep these phrases at this point of play."""
    if session.mode is LOBBY or not phrases:
        return None
    campaign, settings = session.campaign, session.controls.settings
    step, story = campaign.log.last_step(), campaign.story_so_far()
    return NotKept(tuple(phrases), typed, None, step, story, settings)


def keep(session: Session, line: NotKept) -> Response:
    """Take back what the line did as a command, and keep its words."""
    campaign = session.campaign
    campaign.return_to(line.step)
    if campaign.paused:
        campaign.set_paused(False)
    if session.controls.settings != line.settings:
        session.controls.change(**vars(line.settings))
    session.state.sleep(False)
    session.state.forget_slips()
    session.take_up_question()
    text, prompt = joined([each.text for each in line.phrases]), campaign.underlying_prompt
    if session.mode in AT_A_STORY:
        if line.story and not campaign.story_so_far():  # It went with the step that closed it.
            stories.dictate(session, Dictated(line.story))
        response, where = _into_the_story(session, line), "in the story"
    elif prompt.kind in ("name", "secret"):
        with campaign.going_on():
            response, where = session.answer(text.rstrip(".")), "your answer"
    else:
        campaign.run(Command("note", (text,)))
        response, where = Response(tone=Tone.SAVED), "in the journal, as a note"
    session.state.pass_over(None)
    instead = ", and no longer a command" if line.command else ""
    return response.remarking(f"That is now {where}{instead}.")


def _into_the_story(session: Session, line: NotKept) -> Response:
    stories.keep_held(session)
    if line.typed:
        return stories.tell(session, Told(line.phrases[0]), typed=True)
    stories.start(session)
    for phrase in line.phrases:
        stories.dictate(session, phrase)
    return Response(tone=Tone.SAVED)


def retrying(
    session: Session, command: Command, line: Line, run: Callable[[], Response]
) -> Response:
    """Run a command. Failed tries at it, which were kept as story, go out in the same step."""
    slips = _slips(session, command, line)
    if not slips:
        return run()
    campaign = session.campaign
    _take_out(session, slips)
    taken_out = campaign.log.last_step()
    try:
        response = run()
    except BadInput:
        campaign.undo()
        raise
    if campaign.log.last_step() > taken_out:
        campaign.log.join_last_two()
    return response.remarking(f'I have taken "{excerpt(slips[-1].text, 60)}" out of the story.')


def _slips(session: Session, command: Command, line: Line) -> list[Kept]:
    """Oldest first. The commands that take words back need no help to."""
    kept = session.state.kept
    if not kept or command.name in ("undo", "scratch that", "start over", "x card", "keep that"):
        return []
    context = context_of(session, spoken=False)
    slips = takewhile(
        lambda each: is_retry(each.text, each.near, line.text, command, context), reversed(kept)
    )
    return list(slips)[::-1]


def _take_out(session: Session, slips: Sequence[Kept]) -> None:
    """One step, which leads back to where play stood before them."""
    campaign, first = session.campaign, slips[0]
    entries = campaign.log.entries
    campaign.log.gather()  # which may join them to the phrase before
    step = campaign.new_step()
    step.position, step.label = first.position, "taking a line out of the story"
    made = (each for each in entries.since(first.last_entry + 1) if each.step is not None)
    step.revisions += [Revision(each.id, "live", False) for each in made]
    tail = joined([each.text for each in slips])
    before = next(entries.before(first.last_entry + 1), None)
    if before and not step.revisions and before.text.endswith(tail):
        step.revisions.append(Revision(before.id, "text", before.text.removesuffix(tail).rstrip()))
    campaign.store(step)
