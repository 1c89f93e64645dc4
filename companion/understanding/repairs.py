"""A line that puts right the answer before it: "no, I said Sparrow"."""

import re
from dataclasses import replace

from companion.phrases import Answer, Command
from companion.phrases.spelling import spelt
from companion.understanding.answers import read_answer
from companion.understanding.context import Context, Line
from companion.understanding.in_line import LONGEST, Found, answer_in
from companion.understanding.meanings import NO, YES, Correction, Declined, Meaning, check
from companion.understanding.names import as_said, is_talk, name_in, with_capitals, without_frame
from companion.understanding.yes_no import yes_or_no

_REPAIR = re.compile(
    r"(?i)(?:(?:oh no|oh|um|uh|hmm)\W+)*+"
    r"(?P<no>(?:(?:no|nope|sorry|wait|actually|oops|(?:hang|hold) on"
    r"|(?:[\w'’]+ ){1,5}?(?:wrong|not (?:quite )?right|mis(?:heard|read)(?: \w+)?)(?=[,.]))\b\W+)*)"
    r"(?P<wrong>not [^,.]+[,.]\s*)?"
    r"(?P<meant>(?:(?:i|we) (?:said|meant|mean)|(?:it|that) should be|change (?:it|that) to"
    r"|make it(?=.* instead of ))\W+)?"
    r"(?P<rest>.*?)(?P<other>,? (?:not|instead of) [^,.]+)?\W*"
)
_MISHEARD = 0.4  # the share of a name's sounds that may have been heard wrongly
_MISHEARD_PLAYER = 0.55  # in the lobby, where there is nothing else to put right
_CHANGE_OF_MIND = re.compile(r"(?i)\b(?:wait|actually|oops|going to|gonna|want to|will)\b|['’]ll ")


def repair(line: Line, context: Context) -> Meaning | None:
    found = _REPAIR.fullmatch(line.text) if len(line.text) <= LONGEST else None
    if not found:
        return None
    objects = any(found.group("no", "wrong", "meant"))
    objects = objects or _after_not(found["other"]) == (context.last_name.split() or None)
    if (context.takes_name or context.is_lobby) and (renaming := _another_name(found, context)):
        return renaming
    if context.last_name:
        return _name(
            line, found["rest"], objects, any(found.group("meant", "wrong", "other")), context
        )
    if not objects and context.answers.faces and context.last_answers and "dice" in line.text:
        count = answer_in(line.text, context.last_answers)  # "I'll roll two dice", too late
        is_another = count and count.text.isdecimal() and int(count.text) != context.answers.count
        if count and count.is_plain and is_another:
            return check(f"Shall I change it to {count.text} dice?", Correction(count.text))
    if objects and context.last_answers:
        answer = answer_in(found["rest"], context.last_answers)
        # After a bare "no", what would answer the open question does.
        is_bare = not found["meant"] and not _CHANGE_OF_MIND.search(line.text)
        if (
            answer
            and answer.is_plain
            and not (is_bare and answer_in(found["rest"], context.answers))
        ):
            return Correction(answer.text)
    in_the_story = _in_the_story(found, line, context) if context.takes_story else None
    if in_the_story:
        return in_the_story
    # With no wake word, "I said nothing" and "No, Tony!" may be story.
    is_for_us = line.called or (context.is_lobby and not context.takes_name)
    if (is_for_us and (objects or found["other"])) or (found["no"] and found["meant"]):
        return _by_sound(found["rest"], context)
    is_asked_about = found["no"] and any(name in context.wording for name in context.names)
    return _by_sound(found["rest"], replace(context, last_told="")) if is_asked_about else None


def _by_sound(rest: str, context: Context) -> Command | None:
    """ "It should be Gull Rock" puts right the name or the last words that sound like it."""
    from companion.phrases.phonetics import unlikeness  # slow to load

    given, said = name_in(rest), without_frame(rest).strip(" .,!")
    name = given.text if given else with_capitals(as_said(said))
    if is_talk(name) or name in context.names:
        return None
    told, most = re.findall(r"[\w'’-]+", context.last_told), len(said.split()) + 1
    spans = (" ".join(told[a : a + n]) for n in range(1, most + 1) for a in range(len(told)))
    commands = [Command("rename", (each, name)) for each in context.names]
    seated = context.vocabulary.lists.get("seated", ())
    commands += [Command("replace", (each, name)) for each in seated]
    commands += [Command("replace", (each, said)) for each in spans if each != said]
    best = min(commands, key=lambda each: unlikeness(*each.arguments), default=None)
    most_unlike = _MISHEARD_PLAYER if seated else _MISHEARD
    return best if best and unlikeness(*best.arguments) <= most_unlike else None


def _another_name(found: re.Match[str], context: Context) -> Command | None:
    """ "It's Martin, not Marvin" may come after other names have been given."""
    name, wrong = name_in(found["rest"]), " ".join(_after_not(found["other"]))
    command = Command("replace", (wrong, name.text)) if name and wrong else None
    return command if command and context.applies(command) and wrong != context.last_name else None


def _in_the_story(found: re.Match[str], line: Line, context: Context) -> Command | None:
    """In "I meant four days, not three", the wrong words are "three days", or else "three"."""
    wrong, right = _after_not(found["other"] or found["wrong"]), without_frame(found["rest"])
    is_a_name = found["no"] and " ".join(wrong) in context.names
    if not ((found["meant"] or line.called or is_a_name) and wrong and right):
        return None
    readings = ([*wrong, *right.split()[len(wrong) :]], wrong)
    commands = (Command("replace", (" ".join(each), right)) for each in readings)
    return next(filter(context.applies, commands), None)


def _after_not(clause: str | None) -> list[str]:
    return (clause or "").replace("instead of", "not").strip(" ,.").split()[1:]


def repeats_last_answer(line: Line, context: Context) -> bool:
    """A breath can cut one answer in two: "No. … That's all of us"."""
    if line.typed or line.called or not (context.last_answers and line.timely):
        return False
    return answer_in(line.text, context.last_answers) == Found(context.last_answer, strays=0)


def nod_or_shake(line: Line, context: Context) -> Meaning | None:
    """A plain yes or no to the name that has just been read back."""
    said = yes_or_no(line.text) if context.last_name and len(line.text) <= LONGEST else None
    if not said or said[1] or context.follows_secret:
        return None
    return Declined() if said[0] == YES else Command("undo")


def _name(line: Line, rest: str, objects: bool, is_meant: bool, context: Context) -> Meaning | None:
    name, letters = name_in(rest), re.split(r"(?i)\bspel(?:led|t)\b", rest)[1:]
    if letters and (word := spelt(letters[-1])):
        return Correction(word)
    if is_meant and not name and not is_talk(said := as_said(without_frame(rest))):
        return Correction(with_capitals(said))
    if not name or read_answer(context.answers, rest):
        return None
    if name.text == context.last_name and read_answer(context.answers, NO):
        return Answer(read_answer(context.answers, NO) or "") if objects else None
    # With no objection, it is one only if no other name is wanted and it cannot be story.
    is_another_name = context.takes_name and not (context.wants == "secret" and "nickname" in rest)
    is_offered = name.is_introduced and line.called and not is_another_name
    return Correction(name.text) if objects or is_offered else None
