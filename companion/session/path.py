"""The one path of a line: it is understood once, acted on once, and gets at most one reply."""

from contextlib import nullcontext
from dataclasses import replace

from companion.errors import BadInput, in_words
from companion.evidence import Heard
from companion.games.protocol import GameFault
from companion.phrases import Command
from companion.ports import LONGEST_LINE, Lull, Tone, Typed
from companion.record.store.connection import StoreTrouble
from companion.replies import Part, Reply, Unspoken
from companion.session import refusals
from companion.session.acting import act, ask
from companion.session.context import context_of
from companion.session.session import Response, Session
from companion.session.state import CONFERRING
from companion.understanding import understand_heard, understand_typed
from companion.understanding.context import Context, Line
from companion.understanding.meanings import Called, Correction, Held, Meaning, Talk, Told
from companion.understanding.overlap import interrupts, is_over_the_question


def greet(session: Session) -> Reply:
    return session.reply(Response(session.lobby.go_on([]), asks="whole"))


def handle(session: Session, given: Typed | Heard | Lull, story_only: bool = False) -> Reply | None:
    """None for speech that gets no reply, such as talk."""
    if isinstance(given, Lull):
        return session.reply(_after_a_lull(session)) if session.lull else None
    campaign, follow_up = session.lobby.campaign, session.state.follow_up
    text = given.text if isinstance(given, Typed) else given.words
    is_secret, meaning = session.prompt.kind == "secret", None
    session.by_voice = isinstance(given, Heard)
    speaker = session.controls.speaker
    session.was_speaking = isinstance(given, Heard) and bool(
        given.overlap or (speaker and speaker.busy)
    )
    try:
        with campaign.taking_a_line() if campaign else nullcontext():
            meaning, line = _understood(session, given)
            if _passes_in_silence(session, meaning, given) or (
                story_only and not isinstance(meaning, Told)
            ):
                return None
            response = act(session, meaning, line)
    except GameFault as error:
        is_lost = isinstance(given, Typed) and session.prompt.kind == "story"
        response = _not_stored(error, text if is_lost else "")  # Dictation is stored as it comes.
    except BadInput as error:
        sentence, *pointer = str(error).split("\n")
        response = Response([sentence, *map(Unspoken, pointer)], ok=False, tone=Tone.UNCLEAR)
        session.state.ask(follow_up)
    except (StoreTrouble, OSError) as error:
        if campaign is None:
            raise
        response = _not_stored(error, "" if is_secret else text)
    if campaign is not session.lobby.campaign:
        response = replace(response, asks="whole")
    # A line that came late, or corrects the last one, may be the last question's secret.
    state = session.state.question
    is_late = isinstance(given, Heard) and given.question != state.tag
    is_secret = is_secret or (state.follows_secret and (is_late or isinstance(meaning, Correction)))
    reply = session.reply(refusals.varied(session, response))
    if isinstance(given, Heard):
        is_harmless = isinstance(meaning, Command) and not meaning.arguments
        reply = replace(reply, heard="(hidden)" if is_secret and not is_harmless else text)
    return reply


def _after_a_lull(session: Session) -> Response:
    state = session.state
    return ask(session, state.offer_held() if session.mode is CONFERRING else state.remind())


def _understood(session: Session, given: Typed | Heard) -> tuple[Meaning, Line]:
    context = context_of(session, spoken=isinstance(given, Heard))
    if isinstance(given, Heard):
        meaning, line, _ = understand_heard(given, context)
        _fall_silent_for(session, meaning, given, context)
        return meaning, line
    if len(given.text) > LONGEST_LINE:
        raise BadInput(
            f"That line is too long, at over {LONGEST_LINE:,} characters. None of it was stored."
        )
    return understand_typed(given.text, context)


def _fall_silent_for(session: Session, meaning: Meaning, heard: Heard, context: Context) -> None:
    """For a safety word, and for someone who has answered the question that is being read."""
    has_answered = is_over_the_question(heard, context) and not isinstance(
        meaning, Command | Talk | Held | Called
    )
    if session.controls.speaker and (has_answered or interrupts(meaning, context)):
        session.controls.speaker.stop()


def _passes_in_silence(session: Session, meaning: Meaning, given: Typed | Heard) -> bool:
    if isinstance(meaning, Called) and isinstance(given, Heard):
        session.state.hear_wake_word(given.ended)
    elif isinstance(meaning, Held):
        phrase = meaning.phrase
        if not (session.campaign.keeps_audio or session.campaign.fair_copies.are_made):
            phrase = replace(phrase, sound=b"", draft="")
        session.state.hold(replace(meaning, phrase=phrase), session.campaign.underlying_question)
    elif isinstance(given, Heard) and session.state.is_skip_repeated(meaning, given):
        return True
    return isinstance(meaning, Talk | Called | Held)


def _not_stored(error: StoreTrouble | OSError | GameFault, words: str) -> Response:
    parts: list[Part] = [in_words(error) if isinstance(error, OSError) else str(error)]
    if words:
        parts += ["This was not stored, so give it again:", words]
    return Response(parts, ok=False, tone=Tone.UNCLEAR)
