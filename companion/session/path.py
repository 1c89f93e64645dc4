"""The one path of a line: it is understood once, makes at most one step, and gets one reply."""

from contextlib import nullcontext
from dataclasses import replace

from companion.errors import BadInput, in_words
from companion.games.protocol import GameFault
from companion.phrases import Answer, Command
from companion.ports import Dictated, Either, Heard, Tone, Typed
from companion.record.store.connection import StoreTrouble
from companion.replies import Part, Reply, Unspoken
from companion.session import lines, state
from companion.session.commands import dictation
from companion.session.evening import Evening, Response
from companion.session.follow_ups import DoubtfulName, FollowUp
from companion.session.lines import GoingOn, LatePhrase, Meaning, Spelled, Understood
from companion.session.step import MaybeProse


def greet(evening: Evening) -> Reply:
    return evening.reply(Response(evening.welcome.go_on([]), asks="whole"))


def handle(evening: Evening, line: Typed | Heard) -> Reply:
    is_late = isinstance(line, Heard) and line.question != evening.question.tag
    is_secret, campaign = evening.prompt.kind == "secret", evening.welcome.campaign
    follow_up = evening.follow_up
    try:
        with campaign.taking_a_line() if campaign else nullcontext():
            if isinstance(line, Typed):
                understood = lines.typed(evening, line.text)
            else:
                understood = lines.heard(evening, line, is_late)
            response = _respond(evening, understood)
    except GameFault as error:
        typed = line.text if isinstance(line, Typed) else ""  # Dictation is stored as it comes.
        response = _not_stored(error, typed * (evening.prompt.kind == "story"))
    except BadInput as error:
        sentence, *pointer = str(error).split("\n")
        response = Response([sentence, *map(Unspoken, pointer)], ok=False, tone=Tone.UNCLEAR)
        evening.follow_up = follow_up
    except (StoreTrouble, OSError) as error:
        if campaign is None:
            raise
        words = line.text if isinstance(line, Typed) else line.words
        response = _not_stored(error, "" if is_secret else words)
    if campaign is not evening.welcome.campaign:
        response = replace(response, asks="whole")
    reply = evening.reply(response)
    if isinstance(line, Heard):
        # A line that came late may be the last question's secret.
        is_harmless = isinstance(line.meaning, Command) and not line.meaning.arguments
        is_hidden = (is_secret or is_late) and not is_harmless
        reply = replace(reply, heard="(hidden)" if is_hidden else line.words)
    return reply


def _respond(evening: Evening, understood: Understood) -> Response:
    asked, evening.follow_up, remark = evening.follow_up, None, understood.remark
    try:
        response = _act(evening, understood.meaning, asked)
    except MaybeProse as refusal:
        if understood.as_story is None:
            raise
        response = _act(evening, understood.as_story, asked)
        remark = f"That is in the story. {refusal}"
    return replace(response, parts=[remark, *response.parts]) if remark else response


def _act(evening: Evening, meaning: Meaning | None, asked: FollowUp | None) -> Response:
    match meaning:
        case Command():
            return _obey(evening, meaning)
        case Answer() if evening.mode is state.PAUSED:  # its only answer is "resume"
            return _obey(evening, Command(meaning.text))
        case Answer(text):
            return evening.answer(text)
        case GoingOn(text):
            with evening.campaign.going_on():
                return evening.answer(text)
        case Dictated():
            return dictation.dictate(evening, meaning)
        case LatePhrase(text):
            evening.campaign.run(Command("note", (text,)))
            return Response(["That came before I had asked, so I have kept it as a note."])
        case Spelled(word):
            return dictation.take_spelled(evening, word)
        case DoubtfulName() | Either():
            return _follow_up(evening, meaning, again=isinstance(asked, Either))
    return Response(asks="whole")


def _obey(evening: Evening, command: Command) -> Response:
    row = evening.rows[command.name]
    if evening.mode not in row.modes:
        raise BadInput(evening.mode.refusal)
    return Response(evening.campaign.run(command)) if row.is_step else row.run(evening, command)


def _follow_up(evening: Evening, doubt: DoubtfulName | Either, again: bool) -> Response:
    evening.follow_up = doubt
    if isinstance(doubt, DoubtfulName):
        return Response([f"{doubt.name}? Say yes, or give the name again."], ok=False)
    advice = ' Say "the first", or "the second".' * again
    question = f"{doubt.first}, or {doubt.second}?{advice}"
    return Response([question[0].upper() + question[1:]], ok=False, tone=Tone.UNCLEAR)


def _not_stored(error: StoreTrouble | OSError | GameFault, words: str) -> Response:
    parts: list[Part] = [in_words(error) if isinstance(error, OSError) else str(error)]
    if words:
        parts += ["This was not stored, so give it again:", words]
    return Response(parts, ok=False, tone=Tone.UNCLEAR)
