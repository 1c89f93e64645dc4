"""The moment, as understanding and the listener are told of it."""

from dataclasses import replace
from functools import partial

from companion.games.protocol import Prompt
from companion.phrases import Command, Vocabulary
from companion.ports import Listening
from companion.session.prompts import answers_to
from companion.session.rows import phrases_in
from companion.session.session import Session
from companion.session.state import ASLEEP, CONFERRING, DICTATING, LOBBY, PAUSED, PLAYING, Given
from companion.understanding import Context, listening_in
from companion.understanding.context import Wanted
from companion.understanding.meanings import FollowUp, Picked


def context_of(session: Session, spoken: bool) -> Context:
    state, prompt, rows = session.state, session.underlying_prompt, session.rows
    mode = ASLEEP if spoken and state.asleep else session.mode
    # Typing is always for the companion, so a command that is refused is told why.
    phrases = phrases_in(PLAYING if mode.is_deaf and not spoken else mode, rows.values())
    if mode is ASLEEP and not session.at_table:  # where nobody else could be told to wake up
        phrases = tuple(replace(each, unprompted=each.name != "stop") for each in phrases)
    lists = {**session.fixed_lists, "command": [*rows, "all", "everything"]}
    lists |= {"seated": session.lobby.names} if session.mode is LOBBY else session.campaign.names()
    context = Context(
        Vocabulary(phrases, lists=lists),
        needs_wake=session.at_table or mode.is_deaf,
        wake_word=session.controls.settings.wake_word,
        question=state.question.tag,
        follow_up=state.follow_up,
        refused=frozenset(name for name, row in rows.items() if mode not in row.modes),
        applies=partial(_applies, session),
        likeness=session.likeness,
        called_until=state.called_until,
    )
    if mode.is_deaf:
        return context
    given = state.given or Given()
    return replace(
        context,
        vocabulary=replace(context.vocabulary, answers=answers_to(prompt)),
        wants=_wanted(prompt, mode is CONFERRING),
        wording=str(prompt.words) if mode is LOBBY else session.campaign.wording(prompt),
        follow_up=_follow_up(session),
        faces=state.question.faces,
        last_answers=given.answers if state.given else None,
        last_answer=given.text,
        last_name=given.name,
        last_told=session.campaign.last_phrase() if mode is DICTATING else "",
        teller=state.question.last_phrase if session.at_table else None,
        follows_secret=state.question.follows_secret,
        is_lobby=mode is LOBBY,
        is_free_play=prompt.takes_commands,
        is_solemn=prompt.entry is not None and prompt.entry.kind == "eulogy",
        is_overheard=prompt.still_secret and session.at_table,
    )


def listening_of(session: Session, replies: int) -> Listening:
    context, mode = context_of(session, spoken=True), session.mode
    is_private = context.wants == "secret" or mode in (PAUSED, LOBBY) or session.state.asleep
    status = f'listening for "{context.wake_word}"' if context.needs_wake else "listening"
    if context.takes_story:
        status = "taking down the story" if mode is DICTATING else "holding what is said, unseen,"
        status += ' until "end story"'
    return replace(
        listening_in(context),
        replies=replies,
        lull=session.lull,
        captions=not is_private and (mode is DICTATING or not session.at_table),
        status=status,
    )


def _applies(session: Session, command: Command) -> bool:
    row = session.rows[command.name]
    return session.mode in row.modes and row.applies(session, command)


def _wanted(prompt: Prompt, is_conferring: bool) -> Wanted:
    match prompt.kind:
        case "story":
            return "held story" if is_conferring else "story"
        case "name":
            return "name" if prompt.names_someone else "words"
        case "secret":
            return "secret"
    return "answer"


def _follow_up(session: Session) -> FollowUp | None:
    """A command's own choice, such as "Did you mean Weather?", is one too."""
    choice, asked = session.stage.prompt, session.state.follow_up
    if choice is session.underlying_prompt:
        return asked
    asked = asked or FollowUp(str(choice.words))
    return replace(
        asked,
        outcomes={**{each: Picked(each) for each in choice.choices}, **asked.outcomes},
        wordings={**choice.choices, **asked.wordings},
        is_final=session.rows[session.campaign.position.asides[-1].command].is_final,
    )
