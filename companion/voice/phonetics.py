"""How words sound, from the pronouncing dictionary in PocketSphinx's wheel."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from pocketsphinx import get_model_path

from companion.phrases.words import spoken

Phones = tuple[str, ...]

# A rough guess for names that are in no dictionary. Longer spellings come first.
_RULES = """
    tch:CH,igh:AY,ch:CH,sh:SH,th:TH,ph:F,ng:NG,ck:K,qu:K W,ee:IY,ea:IY,oo:UW,ou:AW,ow:OW,oa:OW,
    ai:EY,ay:EY,oi:OY,oy:OY,au:AO,er:ER,ir:ER,ur:ER,ar:AA R,or:AO R,a:AE,b:B,c:K,d:D,e:EH,f:F,g:G,
    h:HH,i:IH,j:JH,k:K,l:L,m:M,n:N,o:OW,p:P,q:K,r:R,s:S,t:T,u:AH,v:V,w:W,x:K S,y:IY,z:Z
"""
_SPELLINGS = dict(re.findall(r"([a-z]+):([A-Z ]+)", _RULES))
_FAMILIES = (
    *("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW", "B D G K P T"),
    *("CH DH F HH JH S SH TH V Z ZH", "M N NG", "L R W Y"),
)
_FAMILY = {phone: family for family in _FAMILIES for phone in family.split()}
# Whisper writes a hyphen for "minus", but also for the d of "5-10".
_MINUS = re.compile(r"([dD]\W?\d+|\b[2-9]\d+)\s*-\s*(?=\d)")


@cache
def _dictionary() -> str:
    """As one text, which is searched in a millisecond and takes a tenth of a dict's memory."""
    text = Path(get_model_path("en-us/cmudict-en-us.dict")).read_text("utf-8")
    return "\n" + text.replace("'", "")


@lru_cache(maxsize=8192)
def in_dictionary(word: str) -> bool:
    return f"\n{word} " in _dictionary()


@lru_cache(maxsize=8192)
def pronounced(word: str) -> Phones:
    """Nothing for a word that is not in Latin letters."""
    start = _dictionary().find(f"\n{word} ")
    if start >= 0:
        return tuple(_dictionary()[start : _dictionary().index("\n", start + 1)].split()[1:])
    letters = re.sub(
        r"(.)\1(?<![eo])|(?<=..[^aeiou])e$", r"\1", unicodedata.normalize("NFKD", word)
    )
    return tuple(" ".join(_SPELLINGS[s] for s in re.findall("|".join(_SPELLINGS), letters)).split())


def said(text: str) -> tuple[str, ...]:
    """The words behind what a recogniser wrote: "d6-1" is d, six, minus, one."""
    return spoken(_MINUS.sub(r"\1 minus ", text).replace("++", "+").replace("+", " plus "))


def phones(text: str) -> Phones:
    return tuple(phone for word in said(text) for phone in pronounced(word))


def unlikeness(first: str, second: str) -> float:
    """The share of their sounds in which two texts differ."""
    one, other = phones(first), phones(second)
    return distance(one, other) / max(len(one), len(other), 1)


def distance(first: Phones, second: Phones) -> float:
    """How many sounds must change. One of the same family, such as B for P, counts half."""
    return extended(range(len(second) + 1), first, second)[-1]


def extended(distances: Sequence[float], more: Phones, heard: Phones) -> Sequence[float]:
    """Given some sounds' distances from each opening of `heard`, the same after `more` sounds."""
    for one in more:
        above, family = distances, _FAMILY[one]
        cost = above[0] + 1
        distances = row = [cost]
        for place, other in enumerate(heard):
            change = 0 if one == other else 0.5 if family == _FAMILY[other] else 1
            cost = min(above[place] + change, above[place + 1] + 1, cost + 1)
            row.append(cost)
    return distances
