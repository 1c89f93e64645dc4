"""What a listener is told: the grammar of the moment, and how to weigh what it hears."""

from dataclasses import replace
from functools import partial

from companion.evidence import Heard
from companion.phrases import Answer, Command
from companion.phrases.carriers import CLOSERS, GREETINGS, OPENERS
from companion.phrases.grammar import ANY, START, Rules, rules_of, wordings_of
from companion.phrases.spelling import spelling_rules
from companion.phrases.templates import Slot, Wording, expanded
from companion.phrases.words import words
from companion.ports import Guide, Listening, Weight
from companion.understanding.context import Context
from companion.understanding.meanings import Held, Talk, Told
from companion.understanding.spoken import understand_heard

_MAY_GO_ON = 0.2  # seconds more of quiet after "roll two d six", which "plus one" may follow


def listening_in(context: Context) -> Listening:
    # `applies` reads the campaign, which only the session's thread may do.
    pure = replace(context, applies=lambda command: command.name not in context.refused)
    return Listening(
        context.question,
        Guide(_rules(context), context.wake_word, context.names),
        partial(_weigh, pure),
        takes_story=context.takes_story,
        is_halting=context.answers.count > 1 or context.is_spelling,
    )


def _weigh(context: Context, heard: Heard) -> Weight:
    meaning, line, decision = understand_heard(heard, context)
    # In talk or in a story, "Pause" may go on "...he said".
    is_open = context.needs_wake or context.takes_story or context.takes_name
    wait = None
    if (
        line.requests
        and isinstance(meaning, Answer | Command)
        and not _takes_words(meaning, context)
    ):
        if line.called or heard.overlap or not is_open:
            wait = _MAY_GO_ON if decision.may_go_on else 0
        elif isinstance(meaning, Answer):
            wait = _MAY_GO_ON
    return Weight(decision.is_close, meaning != Talk(), isinstance(meaning, Told | Held), wait)


def _takes_words(request: Answer | Command, context: Context) -> bool:
    """People draw breath in "ask the oracle, is it locked?", so that gets a whole pause."""
    phrase = context.phrase(request.name) if isinstance(request, Command) else None
    return phrase is not None and any("{text}" in each for each in phrase.templates)


def _among_any_words(context: Context) -> list[Wording]:
    """An engine writes "we need to pours". This has it try the safety word there."""
    if context.wants != "story":
        return []
    safety = (each.name for each in context.unprompted if each.interrupts and each.keywords)
    ends: tuple[Wording, ...] = ((), (ANY,))
    return [(*a, *words(name), *b) for name in safety for a in ends for b in ends if a or b]


def _rules(context: Context) -> Rules:
    answers: list[Wording] = [(Slot("answer"),)]
    if context.is_spelling:
        answers.append((Slot("spelling"),))
    missing = context.follow_up.missing if context.follow_up else None
    if missing and (phrase := context.phrase(missing.name)):
        answers += [(Slot(slot),) for slot, _ in phrase.needs]
    wake: Wording = (Slot("greeting"), *words(context.wake_word))
    is_addressed = not context.needs_wake or context.called_until >= 0

    def carried(rule: str) -> Wording:
        return Slot("opener"), Slot(rule), Slot("closer")

    return {
        **rules_of(replace(context.vocabulary, answers=context.answers)),
        **spelling_rules(),
        "greeting": ((), *expanded(GREETINGS)),
        "opener": ((), *expanded(OPENERS)),
        "closer": ((), *expanded(CLOSERS)),
        "request": (*wordings_of(context.phrases(addressed=True)), *answers),
        "unprompted": (*wordings_of(context.phrases(is_addressed)), *answers),
        # The wake word and any words is a sentence too: that is how we know that we were called.
        START: (
            *_among_any_words(context),
            (*wake, *carried("request")),
            (*wake, ANY),
            wake,
            carried("unprompted"),
        ),
    }
