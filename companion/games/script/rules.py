"""The rules that a code span may hold. `FORMS` both reads them and tells a writer what to type."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from companion import dice
from companion.errors import BadInput
from companion.games.script.values import (
    NAME,
    Node,
    Reader,
    as_written,
    list_parts,
    name_key,
    with_blanks,
)
from companion.phrases import dice_from_speech
from companion.text import excerpt, listed

MAX_RULE = 1_000  # characters

# Each form, and the verb that the runner knows it by.
FORMS = {
    "ask": "ask",
    "ask as NAME": "ask",
    "ask for NAME": "ask name",
    "ask for NAME from VALUE to VALUE": "ask number",
    "ask for NAME in secret": "ask secret",
    "eulogy for VALUE": "eulogy",
    "choose": "choose",
    "set NAME to VALUE": "set",
    "add VALUE to NAME": "add",
    "take VALUE from NAME": "take",
    "track NAME up to VALUE": "track",
    "roll DICE as NAME": "roll",
    "roll DICE as NAME quietly": "roll quietly",
    "draw TABLE": "draw",
    "deal TABLE": "deal",
    "turn over VALUE in TABLE": "turn over",
    "return VALUE to TABLE": "return",
    "look up VALUE in TABLE": "look up",
    "put VALUE in LIST": "put",
    "strike VALUE from LIST": "strike",
    "pick NAME from LIST": "pick",
    "pick NAME from LIST at random": "pick any",
    "if CONDITION": "if",
    "else": "else",
    "else if CONDITION": "else if",
    "go to PASSAGE": "go to",
    "do PASSAGE": "do",
    "do PASSAGE for each player": "do each",
    "do PASSAGE VALUE times": "do",
    "next player": "next player",
    "chapter": "chapter",
    "or": "or",
    "veiled": "veiled",
    "end": "end",
    "end ENDING": "end",
}
QUESTIONS = ("ask", "ask name", "ask number", "ask secret", "eulogy", "choose", "pick")
PLAYS_A_ROW = ("draw", "deal", "look up", "turn over")
_NAMED_FIELDS = {"NAME": "name", "ENDING": "ending"}
# Words that writers reach for, and the rule's own first word.
_SYNONYMS = {"goto": "go", "jump": "go", "subtract": "take", "lose": "take", "gain": "add"}
_SYNONYMS |= {"remove": "strike", "let": "set", "elif": "else", "otherwise": "else"}
# The commonest slips in a rule that cannot be read, and the advice for the words in each.
_SLIPS: dict[str, Callable[[str], str]] = {
    r"(?:set|ask for|end|(?:add|take|put|strike|roll) .* (?:to|from|in|as)) "
    r"([^\W\d]+(?: (?!(?:to|from|in|quietly)\b)[^\W\d]+){1,3})(?: (?:to|from) .*)?": (
        lambda name: f"A name is one word, such as {name.replace(' ', '_')}."
    ),
    r"(?:put|strike) ([^\W\d]+(?: [^\W\d]+)+) (?:in|from) \w+": (
        lambda text: f'Text needs quotation marks: "{text}".'
    ),
    r"roll .*[-+*] ?(?!d[0-9%f])([^\W\d]\w*)\b.* as .*": (
        lambda name: f"Among dice, a name needs braces: {{{name}}}."
    ),
    r"(?:ask|choose|chapter) (?!for |as )(.+)": lambda _: (
        "Its words go after the closing backtick."
    ),
}
_NEAR = 0.6  # the share of its letters that a slip has right


class Option(NamedTuple):
    label: Node
    condition: Node | None
    start: int
    line: int


@dataclass(slots=True)
class Rule:
    """One instruction. To the verbs in FORMS, the compiler adds say, given, jump and back."""

    verb: str
    line: int = 0  # 0 for one that is not in the writer's file
    paragraph: int = 0  # the line on which its paragraph, item or cell starts
    source: str = ""  # as written, so that it can be found again in an edited file
    name: str = ""  # that it sets
    items: str = ""  # the list that it names
    table: str = ""
    passage: str = ""
    ending: str = "end"
    values: tuple[Node, ...] = ()
    words: Node | None = None  # what it tells or asks
    rewordings: tuple[Node, ...] = ()  # which take turns with those
    veiled: Node | None = None  # the same under the veil
    continues: bool = False  # its words carry on those before it in the line
    options: list[Option] = field(default_factory=list)
    target: int = 0  # where it may jump to

    def nodes(self) -> Iterator[tuple[Node, int]]:
        """Every value that it works out, with its line."""
        own = (*self.values, *list_parts(self.items), self.words, *self.rewordings, self.veiled)
        yield from ((n, self.line) for n in own if n)
        yield from ((n, o.line) for o in self.options for n in (o.label, o.condition) if n)


def nearest(word: str, known: Iterable[str]) -> str | None:
    found = process.extractOne(
        word, list(known), scorer=OSA.normalized_similarity, processor=name_key, score_cutoff=_NEAR
    )
    return found[0] if found else None


def read_rule(text: str, is_heading: Callable[[str], bool]) -> Rule:
    """BadInput says what is wrong, and what to type."""
    if len(text) > MAX_RULE:
        raise BadInput(f"A rule can have {MAX_RULE:,} characters. Split it in two.")
    opening = f"`{excerpt(text, 60)}` cannot be read."
    first = name_key(text).partition(" ")[0]
    forms = [form for form in FORMS if form.split()[0] == first]
    if not forms:
        near = _SYNONYMS.get(first) or nearest(first, (form.split()[0] for form in FORMS))
        if forms := [f"`{form}`" for form in FORMS if form.split()[0] == near]:
            raise BadInput(f"{opening} Did you mean {listed(forms, 'or')}?")
        raise BadInput(
            f"{opening} Words between backticks are a rule, and none starts that way. "
            "To have them told, take the backticks away."
        )
    troubles = []
    for heading in _passages(text, is_heading) if first == "do" else [""]:
        for form in forms:
            reader = Reader(text, is_heading)
            try:
                return _read_as(form, reader, Rule(FORMS[form], source=name_key(text)), heading)
            except BadInput as error:
                troubles.append((len(reader.rest), str(error).split("\n")[0]))
    trouble = min(troubles, key=lambda each: each[0])[1]  # of the form that fitted furthest
    for pattern, advice in _SLIPS.items():
        if slip := re.fullmatch(pattern, text, re.IGNORECASE):
            trouble = advice(slip[1])
    raise BadInput(f"{opening} {trouble} Write {listed((f'`{f}`' for f in forms), 'or')}.")


def _passages(text: str, is_heading: Callable[[str], bool]) -> list[str]:
    """What `do` may name. The last is a guess, so that a misspelt heading is reported as one."""
    rest = text.partition(" ")[2]
    guess = re.sub(r"(?i) (for each player|\S+ times)$", "", rest)
    return [*Reader(rest, is_heading).headings(), guess]


def _read_as(form: str, reader: Reader, rule: Rule, heading: str) -> Rule:
    for word in form.split():
        match word:
            case "LIST":
                rule.items = reader.list_name()
            case "NAME" | "ENDING":
                setattr(rule, _NAMED_FIELDS[word], reader.name())
            case "VALUE":
                rule.values += (reader.value(),)
            case "CONDITION":
                rule.values += (reader.condition(),)
            case "DICE":
                rule.values += (
                    _dice(_needed(reader, rf".+(?= as {NAME}( quietly)?$)", "as NAME")),
                )
            case "TABLE":
                rule.table = _needed(reader, ".+", "a table")
            case "PASSAGE":
                rule.passage = _needed(reader, re.escape(heading) or ".+", "a passage")
            case _:
                _needed(reader, rf"{word}\b", f'"{word}"')
    if reader.rest:
        raise reader.expected("to stop")
    return rule


def _needed(reader: Reader, pattern: str, what: str) -> str:
    if text := reader.take(pattern):
        return text
    raise reader.expected(what)


@lru_cache(maxsize=256)
def read_dice(text: str) -> dice.Expression:
    """In notation or in words, as `companion roll` takes them."""
    return dice.parse(dice_from_speech(text) or text)


def _dice(text: str) -> Node:
    """Its blanks are not known until play, so it is tried with numbers and with dice in them."""
    words = with_blanks(text)
    errors = []
    for sample in ("6", "d6", "2"):
        try:
            read_dice(as_written(words._replace(parts=tuple(_sampled(words, sample)))))
        except BadInput as error:
            errors.append(error)
        else:
            return words
    raise errors[0]


def _sampled(words: Node, sample: str) -> Iterator[Node]:
    return (Node("literal", value=sample) if p.kind == "blank" else p for p in words.parts)
