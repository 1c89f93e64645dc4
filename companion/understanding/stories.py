"""Where a story starts and ends within one breath, and which lines are surely story."""

import re
from dataclasses import replace

from companion.evidence import Dictated
from companion.phrases import Command
from companion.phrases.carriers import after_wake_word, bare, is_only_carriers
from companion.phrases.words import words
from companion.text import capitalised
from companion.understanding.commands import commands_in
from companion.understanding.context import Context
from companion.understanding.meanings import Told
from companion.understanding.table_talk import is_out_of_character

END_STORY = Command("end story")
_SAFETY = (Command("pause"), Command("x card"))
_OPENING = re.compile(
    r"(?i)\W*(?:(?:okay|ok|right|so|um|alright)\W+)*"
    r"(?:star[tk](?:['’]?s)?|begin)(?: the| my)? story\W+(?=\w)"
)
# Engines write "and story" as often as "end story", and seldom with a full stop before it.
_ENDING = (
    r"(?i)(?:,?\s+{wake}\W+[ea]nd\W+(?:(?:the|of|my)\s+)?"
    r"|(?<!\ba)(?<!\bthe)(?<!\bdead),?\s+(?:(?:okay|ok)\W+)?[ea]nd(?:,?\s+|-))"
    r"story(?:\W+please)?[\s.!,?]*$"
)
_LONGEST_REQUEST = 14  # words
_OTHERS = {"he", "she", "they", "him", "her", "his", "them", "their", "hes", "shes", "theyre"}
_PAST = {"was", "were", "had", "said"}
_NARRATES = re.compile(
    r"(?:the|a|an|it|its|there|theres|(?:my|our)(?! story)|this|these|those|but|when|if"
    r"|you(?! are)|every\w*|nobody|nothing|none)\b"
    r"|(?:i|we) (?!am|can|will|could use|are|have|need|want|do|dont|did|didnt|cant|couldnt|missed)"
)
_ASKS = re.compile(r"(?i)\b(?:please|(?:can|could|would) (?:you|we))\b|\?$")


def with_edges(phrase: Dictated, context: Context) -> Told:
    """Without a leading "start story", or a last sentence that closes or is a safety word.

    After the wake word, or in free play alone, that may be any tool: "Rain falls. Draw a card."
    """
    text, then = phrase.text, None
    if opening := _OPENING.match(text):
        rest = text[opening.end() :]
        text = capitalised(rest)
    if ending := re.search(_ENDING.format(wake=r"\W+".join(words(context.wake_word))), text):
        text, then = text[: ending.start()], END_STORY
        text += "." if text[-1:].isalnum() else ""
    else:
        text, then = _without_last_request(text, context)
    if then and is_only_carriers(text):  # "Okay. End story."
        text = ""
    mark = None if opening else phrase.mark_before
    return Told(replace(phrase, text=text, mark_before=mark), bool(opening), then)


def _without_last_request(text: str, context: Context) -> tuple[str, Command | None]:
    def commands(part: str, addressed: bool = False) -> list[Command]:
        request = after_wake_word(part, context.wake_word) or part
        return commands_in(request, context.phrases(addressed), context.vocabulary.lists)

    *earlier, last = sentences_of(text)
    if earlier and all(commands(each)[:1] == [END_STORY] for each in bare(last).split(", ")):
        return text.removesuffix(last).rstrip(), END_STORY
    if safety := [each for each in commands(last) if earlier and each in _SAFETY]:
        return text.removesuffix(last).rstrip(), safety[0]
    *before, clause = text.split(", ")
    # "Someone's at the door" is a reason, and "the door opens" is story.
    if may_be_a_request(text) or (before and is_out_of_character(", ".join(before))):
        asked, rest = [*before, clause], ""
    else:
        asked, rest = [clause], f"{', '.join(before)}."
    safety = [
        each for part in asked if words(part)[1:] for each in commands(part) if each in _SAFETY
    ]
    if before and safety:
        return rest, safety[0]
    takes_tools = context.is_free_play and not context.needs_wake and len(words(last)) > 2
    is_called = context.wants == "story" and after_wake_word(last, context.wake_word)
    if earlier and (is_called or (takes_tools and not commands(last))):
        tool = next(filter(context.applies, commands(last, addressed=True)), None)
        return (text.removesuffix(last).rstrip(), tool) if tool else (text, None)
    return text, None


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[.?!])\s+(?=\w)", text)


def is_quoted(line: str) -> bool:
    return line.lstrip()[:1] in ('"', "“", "'", "‘", "«")


def asks_something(line: str) -> bool:
    return bool(_ASKS.search(line))


def may_be_a_request(line: str) -> bool:
    """False if it is long, tells of someone else or of the past, or starts as tales do."""
    said = words(line[: _LONGEST_REQUEST * 20])
    if len(said) > _LONGEST_REQUEST or not _OTHERS.isdisjoint(said):
        return False
    if not _PAST.isdisjoint(said) and not asks_something(line):
        return False
    is_framed = re.search(r"^(?:\w+ )?(?:id like|lets|how about) ", " ".join(said))
    return bool(is_framed) or not _NARRATES.match(" ".join(words(bare(line))))
