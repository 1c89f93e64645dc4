"""The moment, as understanding and the listener are told of it."""

from dataclasses import replace
from functools import partial

from companion.games.protocol import Prompt
from companion.phrases import Command, Vocabulary
from companion.ports import Listening
from companion.session.evening import Evening
from companion.session.prompts import answers_to
from companion.session.rows import phrases_in
from companion.session.state import ASLEEP, CONFERRING, DICTATING, LOBBY, PAUSED, PLAYING
from companion.understanding import Context, listening_in
from companion.understanding.context import Wanted
from companion.understanding.meanings import FollowUp, Picked


def context_of(evening: Evening, spoken: bool) -> Context:
    state, prompt, rows = evening.state, evening.underlying_prompt, evening.rows
    mode = ASLEEP if spoken and state.asleep else evening.mode
    # Typing is always for the companion, so a command that is refused is told why.
    phrases = phrases_in(PLAYING if mode.is_deaf and not spoken else mode, rows.values())
    if mode is ASLEEP and not evening.at_table:  # where nobody else could be told to wake up
        phrases = tuple(replace(each, unprompted=each.name != "stop") for each in phrases)
    lists = {**evening.fixed_lists, "command": [*rows, "all", "everything"]}
    if evening.mode is not LOBBY:
        lists |= evening.campaign.names()
    context = Context(
        Vocabulary(phrases, lists=lists),
        needs_wake=evening.at_table or mode.is_deaf,
        wake_word=evening.controls.settings.wake_word,
        question=state.question.tag,
        follow_up=state.follow_up,
        refused=frozenset(name for name, row in rows.items() if mode not in row.modes),
        applies=partial(_applies, evening),
        likeness=evening.likeness,
        called_until=state.called_until,
    )
    if mode.is_deaf:
        return context
    return replace(
        context,
        vocabulary=replace(context.vocabulary, answers=answers_to(prompt)),
        wants=_wanted(prompt, mode is CONFERRING),
        wording=str(prompt.words) if mode is LOBBY else evening.campaign.wording(prompt),
        follow_up=_follow_up(evening),
        faces=state.question.faces,
        last_answers=state.given.answers if state.given else None,
        last_name=state.given.name if state.given else "",
        follows_secret=state.question.follows_secret,
        is_free_play=prompt.takes_commands,
        is_solemn=prompt.entry is not None and prompt.entry.kind == "eulogy",
        is_overheard=prompt.still_secret and evening.at_table,
    )


def listening_of(evening: Evening, replies: int) -> Listening:
    context, mode = context_of(evening, spoken=True), evening.mode
    is_private = context.wants == "secret" or mode in (PAUSED, LOBBY) or evening.state.asleep
    status = f'listening for "{context.wake_word}"' if context.needs_wake else "listening"
    if context.takes_story:
        status = "taking down the story" if mode is DICTATING else "holding what is said, unseen,"
        status += ' until "end story"'
    return replace(
        listening_in(context),
        replies=replies,
        lull=evening.state.lull if mode is CONFERRING else None,
        captions=not is_private and (mode is DICTATING or not evening.at_table),
        status=status,
    )


def _applies(evening: Evening, command: Command) -> bool:
    row = evening.rows[command.name]
    return evening.mode in row.modes and row.applies(evening, command)


def _wanted(prompt: Prompt, is_conferring: bool) -> Wanted:
    match prompt.kind:
        case "story":
            return "held story" if is_conferring else "story"
        case "name":
            return "name" if prompt.names_someone else "words"
        case "secret":
            return "secret"
    return "answer"


def _follow_up(evening: Evening) -> FollowUp | None:
    """A command's own choice, such as "Did you mean Weather?", is one too."""
    choice, asked = evening.stage.prompt, evening.state.follow_up
    if choice is evening.underlying_prompt:
        return asked
    asked = asked or FollowUp(str(choice.words))
    return replace(
        asked,
        outcomes={**{each: Picked(each) for each in choice.choices}, **asked.outcomes},
        wordings={**choice.choices, **asked.wordings},
        is_final=evening.rows[evening.campaign.position.asides[-1].command].is_final,
    )
