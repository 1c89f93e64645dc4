"""What is said of a line that was not understood: what was heard, and then what would work."""

from dataclasses import replace

from companion.ports import Tone
from companion.session.guidance import how_to_answer
from companion.session.session import Response, Session
from companion.session.state import AT_A_STORY, LOBBY, PAUSED
from companion.text import excerpt
from companion.understanding.context import Line


def unclear(session: Session, reason: str, line: Line) -> Response:
    state = session.state
    if session.mode is PAUSED:
        told = PAUSED.refusal
    elif state.asleep and not line.typed:
        told = f'I am asleep. Say "{session.controls.settings.wake_word}, wake up".'
    elif reason:
        told = reason
    else:
        is_secret = session.prompt.kind == "secret"
        trouble = "do not know how to do that" if line.called else "did not understand"
        heard = f'I heard "{excerpt(line.text, 80).rstrip(".,")}", and {trouble}.'
        told = "I did not understand that." if line.typed or is_secret else heard
        told = f"{told} {_what_would_work(session)}".rstrip()
    return Response([told], ok=False, tone=Tone.UNCLEAR)


def varied(session: Session, response: Response) -> Response:
    """The same refusal is never given twice running."""
    first = response.parts[0] if response.parts and not response.ok else ""
    if not session.state.is_refusal_repeated(first if isinstance(first, str) else ""):
        return response
    way = session.addressed("help") if session.by_voice else "/help"
    again = f"We are still at the same place, and {way} tells you what works here. {first}"
    return replace(response, parts=[again, *response.parts[1:]])


def _what_would_work(session: Session) -> str:
    if follow_up := session.state.follow_up:
        return follow_up.question
    if session.mode is LOBBY and session.prompt.id == "game":
        return ""  # The question follows, and lists them.
    if session.mode not in AT_A_STORY:
        return how_to_answer(session)
    advice = 'If it belongs in the story, say "keep that".'
    return f"{how_to_answer(session)} {advice}" if session.prompt.kind == "choose" else advice
