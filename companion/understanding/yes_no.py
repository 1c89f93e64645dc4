"""Yes and no, in any ordinary wording. Words decide it: a sentence model cannot see a "not"."""

import re

from companion.phrases.words import words
from companion.understanding.meanings import NO, YES


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_YES = _set("yes yeah yep yup yea yeap ya yah aye affirmative")
_NO = _set("no nope nah naw nay nada negative negatory")
# A "not" turns these round.
_TRUE = _set("""true truth correct right accurate agree agreed confirm confirmed valid positive fact
    factual approve approved accept""")
_FALSE = _set(
    "false wrong incorrect untrue inaccurate invalid disagree lie mistaken erroneous deny"
)
# A yes by themselves, but in "absolutely not" they only add weight.
_ASSENT = _set("sure ok okay alright fine definitely absolutely certainly indeed exactly totally")
_NOT = _set("not never dont doesnt didnt isnt wasnt arent aint cant cannot wont wouldnt shouldnt")
_IDIOMS = {
    YES: """of course|go ahead|go for it|why not|uh huh|mm hmm|you bet|you got it
        |sounds? (good|great)
        |(please )?do (it|that|so)$|please do$|by all means|no (doubt|problem)|without a doubt
        |(think|believe|guess|suppose) so|thats it$|that works|good idea|for sure""",
    NO: "uh uh|no way|rather not|ill pass|i doubt (it|that)|leave it",
}
_UNSURE = re.compile(
    r"\b(maybe|perhaps|possibly|might|either|both|dunno|unsure|uncertain|depends|but|if|unless|or"
    r"|(no|any|an?)( \w+)? (idea|clue)|(not|dont|cant|cannot|couldnt)( \w+){0,2} "
    r"(know|sure|certain|say|tell|decide|answer|remember|positive|care|mind))\b"
)
WORDS = _YES | _NO | _TRUE | _FALSE | _ASSENT | _NOT
_EMPTY = _set("""i im id ive ill it its is was be been that thats thatd this these you youre your we
    a an the to of on in for with as at and so do does did would will can could should
    have has am are what just said say saying think thought believe guess suppose seems
    sounds looks appears turns out answer response reply statement case one way really
    very quite actually most much completely entirely please thanks thank oh well um uh
    hmm sorry want like need thatll know how all my me going go must got now thing afraid good
    definite big heck hell percent hundred sir there""")


def starts_with_yes_or_no(line: str) -> bool:
    return bool(re.match(rf"(?i)\W*({'|'.join(_YES | _NO)})\b", line))


def is_yes_or_no(line: str) -> bool:
    """Whether it starts with one, or says nothing else."""
    said = yes_or_no(line)
    return said is not None and (not said[1] or starts_with_yes_or_no(line))


def yes_or_no(line: str) -> tuple[str, list[str]] | None:
    """The answer, and the line's words that have nothing to do with it."""
    text = " ".join(words(line))
    is_denied = not _NOT.isdisjoint(text.replace("why not", "").split())
    for answer, idioms in _IDIOMS.items():
        # "Of course not" and "I don't think so" keep their "not", and so are a no.
        put = "certainly" if answer == YES else NO
        text = re.sub(r"\b(?:" + re.sub(r"\n *", "", idioms) + r")\b", put, text)
    said = text.split()
    if _UNSURE.search(text):
        return None
    strays = [word for word in said if word not in WORDS and word not in _EMPTY]
    if outright := [word for word in said if word in _YES | _NO]:
        return (YES if outright[-1] in _YES else NO), strays
    judgements = {word in _TRUE for word in said if word in _TRUE | _FALSE}
    if len(judgements) == 1:
        return (YES if judgements.pop() != is_denied else NO), strays
    if not judgements and not strays and (is_denied or not _ASSENT.isdisjoint(said)):
        return (NO if is_denied else YES), strays
    return None
