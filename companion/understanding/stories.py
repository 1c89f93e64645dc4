"""Where a story starts and ends within one breath, and which short lines are surely story."""

import re
from dataclasses import replace

from companion.evidence import Dictated
from companion.phrases.carriers import bare
from companion.phrases.words import words
from companion.understanding.meanings import Told

_OPENING = re.compile(
    r"(?i)\W*(?:(?:okay|ok|right|so|um|alright)\W+)*(?:start|begin)(?: the| my)? story\W+(?=\w)"
)
# Engines write "and story" as often as "end story". A few closers count as a last sentence too.
_ENDING = (
    r"(?i)(?:,?\s+{wake}\W+[ea]nd\W+(?:(?:the|of|my)\s+)?story"
    r"|(?<!\ba)(?<!\bthe)(?<!\bdead),?\s+(?:okay\W+)?[ea]nd,?\s+story"
    r"|(?<=[.?!])\s+(?:(?:okay|and|so|{wake})\W+)*"
    r"(?:the end|that['’]s (?:it|all)|(?:i['’]m|we['’]re) done)"
    r")(?:\W+please)?[\s.!,]*$"
)
_LONGEST_REQUEST = 12  # words
_OTHERS = {"he", "she", "they", "him", "her", "his", "them", "their", "hes", "shes", "theyre"}
_PAST = {"was", "were", "had", "said"}
_NARRATES = re.compile(
    r"(?:the|a|an|it|its|there|theres|(?:my|our)(?! story)"
    r"|this|these|those|but|when|if|you|every\w*|no\w+)\b"
    r"|(?:i|we) (?!am|can|are|have|need|want|do|dont|did|didnt|cant|couldnt|missed)"
)


def with_edges(phrase: Dictated, wake_word: str) -> Told:
    """Without a leading "start story" or a last "end story"."""
    text = phrase.text
    if opening := _OPENING.match(text):
        rest = text[opening.end() :]
        text = rest[:1].upper() + rest[1:]
    ending = re.search(_ENDING.format(wake=r"\W+".join(words(wake_word))), text)
    if ending:
        text = text[: ending.start()]
        text += "." if text[-1:].isalnum() else ""
    mark = None if opening else phrase.mark_before
    return Told(replace(phrase, text=text, mark_before=mark), bool(opening), bool(ending))


def has_story_in_it(line: str, wake_word: str) -> bool:
    """Whether a command would lose words: the line has several sentences, or a story's edge."""
    told = with_edges(Dictated(line), wake_word)
    return told.opens or told.closes or bool(re.search(r"\w[.?!]\s+\w", bare(line)))


def is_quoted(line: str) -> bool:
    return line.lstrip()[:1] in ('"', "“", "'", "‘", "«")


def may_be_a_request(line: str) -> bool:
    """False if it is long, tells of someone else or of the past, or starts as tales do."""
    said = words(line[: _LONGEST_REQUEST * 20])
    if len(said) > _LONGEST_REQUEST or not (_OTHERS | _PAST).isdisjoint(said):
        return False
    return not _NARRATES.match(" ".join(words(bare(line))))
