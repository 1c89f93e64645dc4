"""`hear --phrases`: a user's own hassil templates as a grammar, whose sentences mean only
themselves. They are never expanded, since a few lines can allow millions of sentences."""

import re
from collections.abc import Iterator
from itertools import permutations

from hassil.expression import Alternative, Expression, Group, Permutation, Sequence, TextChunk
from hassil.parse_expression import parse_sentence
from hassil.sample import sample_expression

from companion.errors import BadInput
from companion.evidence import Heard, Reading
from companion.phrases import Answer
from companion.phrases.grammar import START, Rules
from companion.phrases.templates import Slot, Wording
from companion.ports import Guide, Listening, Weight
from companion.understanding.decide import Candidate, Decision, decide
from companion.understanding.meanings import Meaning, Talk, either

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_BRACKETS = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")


def listening_for(templates: str) -> Listening:
    guide = Guide({**sentence_rules(templates), START: ((Slot("phrase"),),)}, wake_word="")
    return Listening(0, guide, lambda heard: Weight(_decided(heard).is_close))


def sentence_in(heard: Heard) -> Meaning:
    match _decided(heard).meanings:
        case (first, second):
            return either(first, second, f"{first}, or {second}?")
        case (only,):
            return only
    return Talk()


def _decided(heard: Heard) -> Decision:
    def candidate(reading: Reading) -> Candidate:
        return Candidate(reading, Answer(reading.text) if reading.guided else None, reading.guided)

    candidates = [list(map(candidate, each)) for each in heard.hearings]
    return decide(candidates, expected=True, is_quick=heard.effort == 0)


def sentence_rules(templates: str) -> Rules:
    """One template a line. The rule "phrase" allows them all."""
    rules: Rules = {}
    found = []
    for number, line in enumerate(templates.lower().replace("’", "'").splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if fault := _fault(line):
                raise BadInput(f"Line {number} {fault}. Write such as: (open|shut) [the] door")
            found.append(_wording(parse_sentence(line.strip()).expression, rules))
    if not found:
        raise BadInput("It has no phrases. Write one a line, such as: (open|shut) [the] door")
    return {**rules, "phrase": tuple(found)}


def _fault(line: str) -> str | None:
    if re.search(r"[{}<>]", line):
        return "names a list or a rule, and there are none"
    while _BRACKETS.search(line):
        line = _BRACKETS.sub("", line)
    return "has a bracket without its partner" if re.search(r"[()\[\]]", line) else None


def _wording(expression: Expression, rules: Rules) -> Wording:
    def rule(*wordings: Wording) -> Wording:
        name = f"part {len(rules)}"
        rules[name] = wordings
        return (Slot(name),)

    if isinstance(expression, Alternative):
        return rule(*(_wording(item, rules) for item in expression.items))
    if isinstance(expression, Permutation):
        parts = [_wording(item, rules) for item in expression.items]
        return rule(*(sum(order, ()) for order in permutations(parts)))
    wording: Wording = ()
    for run in _unspaced_runs(expression.items if isinstance(expression, Group) else [expression]):
        if len(run) == 1 and isinstance(run[0], Group):
            wording += _wording(run[0], rules)
        else:  # a word, or parts of one, as in "card[s]"
            texts = sample_expression(Sequence(run))
            wording += rule(*(tuple(_WORD.findall(text)) for text in texts))
    return wording


def _unspaced_runs(items: list[Expression]) -> Iterator[list[Expression]]:
    run: list[Expression] = []
    for item in items:
        if not isinstance(item, TextChunk):
            run.append(item)
            continue
        for piece in re.split(r"(\s+)", item.text):
            if piece.isspace():
                yield run
                run = []
            elif piece:
                run.append(TextChunk(piece))
    yield run
