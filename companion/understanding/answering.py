"""Whether a line answers the open question or its follow-up, and whether to check first."""

from dataclasses import replace

from companion.phrases import Answer, Command
from companion.phrases.carriers import bare, cores
from companion.phrases.numbers import spelled
from companion.phrases.words import words
from companion.understanding.answers import read_answer, refusal, shortened_choice
from companion.understanding.commands import commands_in
from companion.understanding.context import Context, Line, Request
from companion.understanding.faces import are_only_faces
from companion.understanding.in_line import LONGEST, Found, answer_in, dice_and_faces, faces_in
from companion.understanding.meanings import (
    NO,
    YES,
    FollowUp,
    Meaning,
    SomeFaces,
    Spelled,
    Unclear,
    check,
)
from companion.understanding.names import name_in
from companion.understanding.nearest import clauses_of
from companion.understanding.slots import FREE, fill, found_in
from companion.understanding.yes_no import starts_with_yes_or_no, yes_or_no

_FACES_THAT_ARE_NO_TALK = 3
_ONE_LETTER = "I heard only one letter. Give them all in one breath."
_DECIDERS = {"i", "ill", "im", "we", "well", "were", "lets"}
_MOST_STRAYS = 2  # other words around a distinctive answer
_LONGEST_YES, _LONGEST_FINAL_YES = 6, 4  # words, if some are not understood


def settled(request: Request, context: Context) -> Meaning:
    """What a request comes to, given the follow-up and the faces so far."""
    if isinstance(request, Command):
        # With dice in their hands, "roll the dice" leaves this throw to the companion.
        left_to_us = read_answer(context.answers, "roll for me") if context.answers.faces else None
        return Answer(left_to_us) if request == Command("roll") and left_to_us else request
    if context.follow_up and request.text in context.follow_up.outcomes:
        return context.follow_up.outcomes[request.text]
    if request.text in context.answers.choices:
        return request
    if context.is_spelling:
        # A long breath between letters must not make a name of the first.
        return Spelled(request.text) if request.text[1:] else Unclear(_ONE_LETTER)
    return Answer(" ".join([*map(str, context.faces), request.text]))


def answered_with(text: str, line: Line, context: Context) -> Meaning | None:
    """At a table, an answer that comes late and might be talk is checked."""
    meaning, follow_up = settled(Answer(text), context), context.follow_up
    is_outright = any(map(starts_with_yes_or_no, cores(line.text)))
    if text == NO and context.takes_story and not (line.called or is_outright):
        return None  # "It is not." goes on with the story
    if context.is_addressed(line) or line.timely:
        return meaning
    if follow_up and text in follow_up.outcomes:
        # Any talk since a question about a story would have been story, and have closed it.
        return meaning if context.takes_story else follow_up
    if text in context.answers.choices:
        is_unmistakable = len(words(text)) > 1 and len(words(line.text)) > 1
    elif context.answers.faces:
        is_unmistakable = context.vocabulary.answers.count >= _FACES_THAT_ARE_NO_TALK
    else:
        is_unmistakable = context.answers.cards or context.is_spelling
    return meaning if is_unmistakable else check_of(text, line, meaning)


def check_of(text: str, line: Line, meaning: Meaning) -> FollowUp:
    said = " ".join(spelled(int(each)) if each.isdecimal() else each for each in text.split())
    return check(f"{said} dice?" if "dice" in words(line.text) else f"{said}?", meaning)


def confirmed(line: Line, context: Context) -> Meaning | None:
    """A yes to a check, whatever is said with it, unless that is another answer."""
    asked, answers = context.follow_up, context.vocabulary.answers
    if not asked or asked.missing or asked.is_final or context.takes_story:
        return None
    reply = line.text[:LONGEST].partition(", but ")[0]
    said = yes_or_no(reply) if len(words(reply)) <= _LONGEST_YES else None
    if not said or said[0] != YES or read_answer(answers, line.text):  # "Right" may be a side.
        return None
    if not starts_with_yes_or_no(line.text):
        return None if said[1] else asked.outcomes.get(YES)
    name = name_in(line.text) if context.takes_name else None
    other = name if name and name.is_introduced else answer_in(line.text, answers)
    return None if other else asked.outcomes.get(YES)


def answered(line: Line, context: Context) -> Meaning | None:
    """The second step. A line that may be talk, story or a name must hold nothing else."""
    may_say_more = context.must_be_a_request(line) and not (context.takes_name or context.is_final)
    if may_say_more and (command := with_missing(line.text, context, whole=False)):
        return command
    may_be_short = line.typed and context.wants == "answer" and not context.is_final
    if may_be_short and (choice := shortened_choice(context.answers, line.text)):
        return answered_with(choice, line, context)
    follow_up = context.follow_up
    question = "" if context.takes_name else follow_up.question if follow_up else context.wording
    found = _in_last_clause(line, context, question) or _before_its_faces(line, context)
    if found := found or answer_in(line.text, context.answers, question):
        is_clear = found.is_plain or (
            found.strays <= _MOST_STRAYS and _is_distinctive(found.text, line, context)
        )
        if is_clear or may_say_more or _is_a_reply(line, context):
            return answered_with(found.text, line, context)
        # "Let's push on the right" has one word that it does not know, and so has talk.
        is_framed = bare(line.text) != line.text or found.text in context.answers.choices
        if context.wants == "answer" and found.strays == 1 and is_framed:
            is_safe = not context.is_final and not context.is_addressed(line)
            return (
                check_of(found.text, line, settled(Answer(found.text), context))
                if is_safe
                else None
            )
    return None if line.typed else _some_faces(line, context, may_say_more)


def _in_last_clause(line: Line, context: Context, question: str) -> Found | None:
    """People remark first: "Oh, you're joking. It's a one". But "Bo, roll two" is advice."""
    if context.wants not in ("answer", "secret") or context.follow_up or len(line.text) > LONGEST:
        return None
    clauses = clauses_of(line.text)
    remark = words(" ".join(clauses[:-1]))
    if len(remark) < 2 or ("you" in remark and not context.is_addressed(line)):
        return None
    found = [answer_in(each, context.answers, question) for each in clauses]
    plain = [each for each in found if each and each.is_plain]
    is_heeded = line.timely or context.is_addressed(line)
    return found[-1] if is_heeded and plain and plain == found[-1:] else None


def _before_its_faces(line: Line, context: Context) -> Found | None:
    """In "two dice, and I got a five and a seven", the faces are for the next question."""
    count, faces = dice_and_faces(line.text)
    found = answer_in(count, context.answers) if faces and context.answers.numbers else None
    return found if found and found.is_plain else None


def _is_distinctive(answer: str, line: Line, context: Context) -> bool:
    """A whole roll or "on paper" is hardly said by chance, whatever stands around it. Nor is a
    decision just after the question: "We fall back in sector eight"."""
    if context.wants == "secret":
        return len(words(answer)) > 1
    said, is_open = words(line.text), context.wants == "answer" and not context.follow_up
    ends_in_it = answer_in(" ".join(said[-2:]), context.answers) == Found(answer, strays=0)
    is_a_decision = is_open and ends_in_it and not _DECIDERS.isdisjoint(said[:2])
    is_labelled = answer_in(" ".join(said[:2]), context.answers) == Found(answer, strays=0)
    is_a_decision = is_a_decision or (is_open and is_labelled and said[0] in ("number", "sector"))
    return line.timely and (is_a_decision or len(answer.split()) == context.answers.count > 1)


def _is_a_reply(line: Line, context: Context) -> bool:
    """Just after a follow-up, "no, that was only talk" answers it, unless it could be story."""
    follow_up = context.follow_up
    if not follow_up or context.takes_name or not line.timely:
        return False
    if context.is_final:  # "Yes, erase it" is often written "Yes, the raise it".
        return starts_with_yes_or_no(line.text) and len(words(line.text)) <= _LONGEST_FINAL_YES
    return starts_with_yes_or_no(line.text) and (follow_up.outlasts_talk or not context.takes_story)


def _some_faces(line: Line, context: Context, may_say_more: bool) -> Meaning | None:
    """Faces may come in several breaths, or start again from the first."""
    answers = context.vocabulary.answers
    if not answers.faces or len(line.text) > LONGEST:
        return None
    for count in (answers.count, *range(context.answers.count - 1, 0, -1)):
        found = faces_in(line.text, answers, count)
        is_enough = count >= _FACES_THAT_ARE_NO_TALK
        if found and (found.is_plain or may_say_more or (count == answers.count and is_enough)):
            if count == answers.count:
                return answered_with(found.text, line, replace(context, faces=()))
            if context.is_addressed(line) or line.timely or count > 1:
                return SomeFaces((*context.faces, *map(int, found.text.split())))
    is_heeded = context.is_addressed(line) or line.timely
    if is_heeded and are_only_faces(bare(line.text)):
        return Unclear(refusal(context.answers, bare(line.text)))
    return None


def with_missing(text: str, context: Context, whole: bool) -> Command | None:
    """The command that asked for an argument, if the line is that or, unless `whole`, has it."""
    command = context.follow_up.missing if context.follow_up else None
    if command is None or (phrase := context.phrase(command.name)) is None:
        return None
    arguments, lists = [*command.arguments] or [""] * len(phrase.needs), context.vocabulary.lists
    slot = phrase.needs[place := arguments.index("")][0]
    if whole or slot in FREE:
        is_command = slot in FREE and commands_in(text, context.phrases(True), lists)
        value = None if is_command else fill(slot, bare(text), lists)
    else:
        value = (found_in(text[:LONGEST], slot, lists) or ("", None))[1]
    arguments[place] = value or ""
    return Command(command.name, tuple(arguments)) if value else None
