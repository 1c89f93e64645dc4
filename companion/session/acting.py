"""Does what a line means."""

from dataclasses import replace

from companion.errors import BadInput
from companion.phrases import Answer, Command
from companion.ports import Tone
from companion.replies import Wipe
from companion.session import other_reading, refusals, stories
from companion.session.answering import answer, correct, take_spelled
from companion.session.lobby import ALONE, names_in
from companion.session.prompts import answers_to, default_of
from companion.session.session import Response, Session
from companion.session.state import LOBBY, PAUSED
from companion.text import counted, listed
from companion.understanding.context import Line
from companion.understanding.in_line import answer_in, dice_and_faces, title_in
from companion.understanding.meanings import (
    YES,
    Correction,
    Default,
    FollowUp,
    Held,
    Meaning,
    NotStory,
    Picked,
    Release,
    SomeFaces,
    Spelled,
    Told,
    Unclear,
)
from companion.understanding.stories import END_STORY


def act(session: Session, meaning: Meaning, line: Line) -> Response:
    state = session.state
    asked, given = state.follow_up, state.given
    is_at_a_name = session.underlying_prompt.kind == "name"
    state.begin_line()
    if meaning == other_reading.KEEP_THAT and asked and asked.outlasts_talk:
        meaning = asked.outcomes[YES]  # It has just asked whether to keep the held words.
    if meaning == Command("repeat"):  # which leaves everything as it was
        state.give(given)
        if asked:
            return replace(ask(session, asked), ok=True, command=Command("repeat"))
    if isinstance(meaning, Unclear):
        state.ask(asked)
    said = [each.phrase for each in (*state.held, meaning) if isinstance(each, Held | Told)]
    held = other_reading.as_it_stands(session, said if state.held else [], typed=False)
    with other_reading.remembering(session, meaning, line):
        response = _with_held_words(session, meaning, line)
    if left_out := state.take_left_out():
        state.pass_over(held)
        response = response.remarking(stories.on_leaving_out(left_out))
    follows_a_name = bool(given and given.name)
    has_failed = (is_at_a_name and not response.ok) or (
        follows_a_name and meaning == Command("undo")
    )
    is_due = (has_failed or not is_at_a_name) and state.should_offer_spelling(has_failed)
    # A name that was misheard once is likely to be misheard again.
    if (is_due or (follows_a_name and isinstance(meaning, Correction))) and session.by_voice:
        offer = f"You can also say {session.addressed('spell it')}."
        is_offered = "spell" in " ".join(map(str, response.parts)).lower()
        return response if is_offered else replace(response, parts=[*response.parts, offer])
    return response


def ask(session: Session, follow_up: FollowUp) -> Response:
    session.state.ask(follow_up)
    return Response([follow_up.question], ok=False)


def _with_held_words(session: Session, meaning: Meaning, line: Line) -> Response:
    """Whatever would leave held words behind is taken back, and they are offered first."""
    state = session.state
    if not state.held:
        return _do(session, meaning, line)
    if isinstance(meaning, Told) and line.typed:
        stories.dictate(session, meaning.phrase)
        return replace(ask(session, state.offer_held_before(Command("skip"))), ok=True)
    if (
        isinstance(meaning, Told)
        and meaning.then == END_STORY
        and not (meaning.opens or meaning.is_late)
    ):
        state.hold(Held(meaning.phrase), state.held_for)
        meaning = END_STORY
    if isinstance(meaning, NotStory):
        state.judge_held(meaning.place, is_story=False)
        meaning = meaning.then
    is_kept = meaning == END_STORY or (isinstance(meaning, Release) and meaning.keep)
    if is_kept and (question := stories.doubt(session, meaning)):
        return replace(ask(session, question), ok=True)
    step = session.campaign.log.last_step()
    response = _do(session, meaning, line)
    if Wipe() in response.parts:  # They may be the very words that someone wants gone.
        state.release()
    if state.held and (response.last or not session.campaign.is_asking(state.held_for)):
        session.campaign.return_to(step)
        return ask(session, state.offer_held_before(meaning))
    return response


def _do(session: Session, meaning: Meaning, line: Line) -> Response:  # noqa: C901 - a flat table
    match meaning:
        case Command():
            return other_reading.retrying(session, meaning, line, lambda: obey(session, meaning))
        case Default() if session.mode is PAUSED:
            return obey(session, Command("resume"))
        case Default():
            return session.answer(default_of(session.prompt).text)
        case Answer(text):
            return _answer(session, text, line)
        case Picked(text):
            return session.answer(text)
        case Correction(text):
            is_a_name = session.stage.last_name or session.state.question.follows_secret
            to = "" if is_a_name else f" to {text}"  # A name is read back, and a secret never.
            return correct(session, text).remarking(f"I have changed that{to}.")
        case Told():
            return _tell(session, meaning, line.typed)
        case Release():
            return _release(session, meaning, line)
        case Spelled(word):
            return take_spelled(session, word)
        case SomeFaces(faces):
            session.state.take_faces(faces)
            more = counted(len(session.prompt.faces) - len(faces), "more die", "more dice")
            return Response([f"I have {listed(faces)}, and need {more}."], asks="nothing")
        case FollowUp():
            return ask(session, meaning)
        case Unclear(reason):
            return refusals.unclear(session, reason, line)
    is_telling = session.state.held or session.mid_story
    return Response(["Go on."], asks="nothing") if is_telling else Response(asks="whole")


def _answer(session: Session, text: str, line: Line) -> Response:
    """A line may answer the next question too, as "start a new game of free play" does."""
    asked = session.underlying_prompt
    is_one_name = session.mode is LOBBY and text != ALONE and not names_in(text)[1:]
    if is_one_name and title_in(line.text.replace(text, ""), answers_to(asked)) == ALONE:
        session.answer(ALONE)  # The name comes last, so that the next line can put it right.
    response = answer(session, text)
    answers = answers_to(session.prompt)
    if session.prompt.id == "game" and session.mode is LOBBY:
        ahead = title_in(line.text, answers)
    elif asked.kind == "number" and session.prompt.kind == "roll":
        faces = answer_in(dice_and_faces(line.text)[1], answers)
        ahead = faces.text if faces and faces.is_plain else None
    else:
        ahead = None
    if ahead is None:
        return response
    following = answer(session, ahead)
    return replace(following, parts=[*response.parts, *following.parts])


def _tell(session: Session, told: Told, typed: bool) -> Response:
    response = stories.tell(session, told, typed)
    if told.then and not told.is_late:
        return obey(session, told.then)
    if told.offer:
        return replace(ask(session, told.offer), ok=True)
    return response


def obey(session: Session, command: Command) -> Response:
    row, state = session.rows[command.name], session.state
    if session.mode not in row.modes:
        raise BadInput(session.mode.refusal)
    if row.phrase.needs and not (command.arguments and all(command.arguments)):
        return replace(_ask_for_argument(session, command), ok=True, command=command)
    response = Response(session.campaign.run(command)) if row.is_step else row.run(session, command)
    if row.is_chance:
        state.take_chance(command)
    return replace(response, command=command if response.ok else None)


def _ask_for_argument(session: Session, command: Command) -> Response:
    needs = session.rows[command.name].phrase.needs
    _, question = needs[command.arguments.index("") if command.arguments else 0]
    if command.name == "roll" and (last := session.state.last_roll):
        offer = f"{last.arguments[0]} again? Say yes, or name other dice."
        return ask(session, FollowUp(offer, {YES: last, "no": command}, missing=command))
    return ask(session, FollowUp(question, missing=command))


def _release(session: Session, release: Release, line: Line) -> Response:
    waiting = release.then
    if not release.keep:
        held = [each.phrase for each in session.state.release()]
        session.state.pass_over(other_reading.as_it_stands(session, held, typed=False))
        response = _do(session, waiting, line) if waiting else Response()
        return response.remarking("I have not kept it.")
    stories.keep_held(session)
    if waiting in (None, Default()):
        response = stories.close(session)
    elif isinstance(waiting, Command) and waiting.name not in ("undo", "redo"):
        response = obey(session, waiting)
    else:  # Going back now would take back the very words that were kept.
        response = Response(['Add to it, or say "end story".'], tone=Tone.SAVED)
    return response.remarking("It is kept.")
