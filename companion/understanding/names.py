"""Taking a name out of its sentence, and telling one from what was only said meanwhile."""

import re
from itertools import dropwhile
from typing import NamedTuple

from companion.phrases.carriers import bare, cores, is_only_carriers
from companion.phrases.words import located_words, said_once
from companion.text import capitalised

# Each list has only words that are nobody's name, so not "will", "may" or "so".
_TALK = """i im ill ive id you youre we were weve they it its thats this that there theres what
    whats who whos how why when where is are was am dont does did cant not can could should
    would have has let lets please yes yeah no nope okay ok um uh hmm oh wait sorry thanks thank
    hello wow ha haha yep huh me us"""
_PARTICLES = "the of de del della da di du van von der den la le el al bin ibn ap and"
_MOST_WORDS = 5  # in one name
_LONGEST = 200  # characters of a sentence that gives a name
_WHOSE = (  # After "real", an engine may write "mane".
    r"(?:my|his|her|their|its|the|a|our|(?:my|the) \w+['’]s) "
    r"(?:(?:true|real) \w+|(?:nick ?)?names?)"
)
_MUST_BE = r"(?:(?:['’]s| has| have) (?:got )?to| must| would| will|['’]d|['’]ll| can) be"
_IS = r"(?:['’]s|['’]m|['’]re| is| was| am| are| were| (?:will|would|should|can|shall) be)"
# These say that a name follows.
_NAMING = re.compile(
    rf"""(?:(?:\w+(?:['’]\w+)?[ ]){{0,3}}(?:calls?|called|calling|name|named)
            [ ](?:(?:his|her|their|our)[ ]soldier|him|in|em|her|a|to|them|me|it|this[ ]one
                |(?:my|the)[ ]\w+)
        |{_WHOSE.replace(" ", "[ ]")}{_IS.replace(" ", "[ ]")}
        |(?:\w+(?:['’]s)?[ ])?\w+?{_IS.replace(" ", "[ ]")}[ ](?:called|named|nicknamed|known[ ]as)
        |(?:i|he|she|they)[ ](?:go|goes|went)[ ]by
        |(?:he|she|they){_MUST_BE.replace(" ", "[ ]")}
        )\b[\s,.:]*(?:just[ ])?(?P<name>\W?\w.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_PROPOSING = re.compile(
    rf"(?i)(?:.*[,.] )?(?:(?:how|what) about|(?:let['’]s )?go with|(?:that|it){_MUST_BE})"
    r" (?P<name>\w.*)"
)
# These may come before or after a name, and also around other words.
_BEFORE = re.compile(
    rf"(?i)^(?:(?:i|he|she|they|it|this|that|there|we){_IS}|(?:we|i)(?: also)? have|we['’]ve got"
    r"|i|where|also|plus|add|and|just|only|maybe|me,)(?: also| just| definitely| obviously)?"
    r"(?: me,| (?:here |playing )?with)? "
)
_AFTER = re.compile(
    rf"(?i)(?:,? (?:too|as well|here|{_IS.replace(' ', '')} (?:{_WHOSE}|playing|here)(?: too)?)"
    r"|[,.]? (?:and )?(?:that|it)['’]s (?:it|all(?: of us)?|every ?\w+|just me))\W*$"
)


class Name(NamedTuple):
    text: str
    is_introduced: bool  # the line says that it is a name, as "call her Sparrow" does


def name_in(line: str) -> Name | None:
    """The name that a line gives, with or without a sentence around it."""
    if len(line) > _LONGEST:
        return None
    # "It's just me. My name is Daniel", where an engine may leave out the full stop.
    last_clause = re.split(r"(?i)[,.] | (?=my name)", line)[-1]
    for core in (*cores(line), *cores(last_clause)):
        if (found := _NAMING.fullmatch(core)) and not is_talk(name := _trimmed(found["name"])):
            return Name(with_capitals(name), True)
    if (found := _PROPOSING.fullmatch(line)) and not is_talk(name := _trimmed(found["name"])):
        return Name(with_capitals(name), False)
    is_one_name = line.istitle() and "," not in line and not _BEFORE.match(line)  # "Cool Hand"
    # "I'm Ana, and this is Bo" names two, and "it's just me, I'm Ana" one.
    several = (_BEFORE.sub("", each) for each in re.split(r",? and |, ", bare(line)))
    clauses = (", ".join(several), *re.findall(r"\bI['’]m .*", line))
    for core in (*([line] if is_one_name else []), *sorted(cores(line), key=len), *clauses):
        name = _trimmed(_BEFORE.sub("", _AFTER.sub("", core)))
        if name and not is_talk(name) and is_written_as_a_name(name):
            return Name(name, False)
    return None


def capitalised_in(line: str) -> list[str]:
    """The names among other words, by an engine's capitals. A first word has one anyway, so it
    counts only if it stands alone: "Martin and my wife Claire"."""
    names = []
    for sentence in re.split(r"[.!] ", line[:_LONGEST]):
        for place, piece in enumerate(re.split(r",? and |, ", sentence.strip(" .,!"))):
            piece = re.sub(r"['’]s (?=playing|here)", ", ", piece)
            runs = re.finditer(r"\b(?!I\b)[A-Z][\w'’-]*(?: [A-Z][\w'’-]+)*", piece)
            alone = piece.split(",")[0]
            names += [run[0] for run in runs if place or run.start() or run[0] == alone]
    own = (" ".join(dropwhile(_is_no_name, each.split())) for each in names)  # "Were Mark"
    return [each for each in own if each and not is_talk(each)]


def _is_no_name(word: str) -> bool:
    return is_talk(word) or is_only_carriers(word)


def without_frame(line: str) -> str:
    return _BEFORE.sub("", line)


def as_said(line: str) -> str:
    """A short answer, without its carriers and the marks that an engine gave it."""
    given = _trimmed(bare(line))
    return capitalised(given)


def with_capitals(name: str) -> str:
    first, *rest = name.split() or [""]
    capitals = (w if w in _PARTICLES.split() else capitalised(w) for w in rest)
    return " ".join([capitalised(first), *capitals])


def is_talk(line: str) -> bool:
    """Whether it has a word that no name has. A last "I" is a numeral, as in "Charles I"."""
    said = [word.text for word in located_words(line[:_LONGEST])]
    said = said[:-1] if said[1:] and said[-1] == "i" else said
    is_long = any(len(name.split()) > _MOST_WORDS for name in re.split(",| and ", line))
    return is_long or "?" in line or any(word in _TALK.split() for word in said)


def is_written_as_a_name(text: str) -> bool:
    """A speech engine gives each word of a name a capital, and those of a stray phrase none."""
    written = text.split()
    is_cased = all(not w[0].islower() or w in _PARTICLES.split() for w in written)
    return bool(written) and is_cased and not text[0].islower()


def _trimmed(name: str) -> str:
    name = re.split(r"[,.?]? (?:[Bb]ecause|[Ss]ince|on account of|after|for the) ", name)[0]
    name = re.sub(r",? and I(?:['’]m| am) (?:playing|alone|on my own|by myself)\b.*", "", name)
    return said_once(name).strip(' .!?,…"“”')
