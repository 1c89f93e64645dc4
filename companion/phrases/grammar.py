"""What a vocabulary sounds like, in the forms that grammar recognisers take.

A grammar only guides the recogniser. What comes back is parsed like any other line.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from companion.phrases.answers import AFTER_NUMBER, BEFORE_FACES, BEFORE_NUMBER
from companion.phrases.model import Answers
from companion.phrases.numbers import spelled
from companion.phrases.spoken_dice import DICE_RULES
from companion.phrases.templates import Slot, Wording, expanded, wordings
from companion.phrases.vocabulary import Vocabulary
from companion.phrases.words import spoken

Rules = dict[str, tuple[Wording, ...]]
_START = "utterance"
_MOST_NUMBERS = 1000
_MOST_FACES = 12  # a longer roll is left to free recognition


@dataclass(frozen=True)
class Grammar:
    rules: tuple[tuple[str, tuple[Wording, ...]], ...]  # each after the rules that it uses

    @cached_property
    def words(self) -> frozenset[str]:
        parts = (part for _, rule in self.rules for wording in rule for part in wording)
        return frozenset(part for part in parts if isinstance(part, str))

    @cached_property
    def steps(self) -> list[dict[str, int]]:
        """As an automaton that starts at 0: for each state, the state that each word leads to.

        The word "" marks a state where the speech may end.
        """
        rules = dict(self.rules)
        states = [frozenset(_unfolded(rules.get(_START, ()), rules))]
        places, steps = {states[0]: 0}, []
        for state in states:  # it grows as states are found
            following = defaultdict(list)
            for wording in state - {()}:
                following[str(wording[0])].append(wording[1:])
            step = {"": -1} if () in state else {}
            for word, endings in sorted(following.items()):
                after = frozenset(_unfolded(endings, rules))
                step[word] = places.setdefault(after, len(states))
                if step[word] == len(states):
                    states.append(after)
            steps.append(step)
        return steps

    def fragments(self) -> list[str]:
        """Sentences that between them use every wording of every rule, for a bigram model."""
        covers: dict[str, list[str]] = {}
        for name, rule in self.rules:
            covers[name] = []
            for wording in rule:
                parts = [covers[p.name] if isinstance(p, Slot) else [p] for p in wording]
                for turn in range(max(map(len, parts), default=1)):
                    covers[name].append(" ".join(part[turn % len(part)] for part in parts))
        return list(dict.fromkeys(" ".join(line.split()) for line in covers[_START]))


def grammar(vocabulary: Vocabulary, wake_word: str, knows: Callable[[str], bool]) -> Grammar:
    """All that can be said in words that the recogniser `knows`. It has no rules if nothing can."""
    commands = (wording for phrase in vocabulary.phrases for wording in wordings(phrase))
    rules: Rules = {
        **{name: _said(names) for name, names in vocabulary.lists.items()},
        **_common_rules(),
        **_answer_rules(vocabulary.answers),
        "command": tuple(commands),
        "request": ((Slot("command"),), (Slot("answer"),)),
        "wake": ((), spoken(wake_word)),
        _START: ((Slot("wake"), Slot("request")), spoken(wake_word)),
    }
    usable: Rules = {}

    def can_say(part: str | Slot) -> bool:
        if isinstance(part, str):
            return knows(part)
        if part.name not in usable:
            rule = rules.get(part.name, ())
            usable[part.name] = tuple(wording for wording in rule if all(map(can_say, wording)))
        return bool(usable[part.name])

    can_say(Slot(_START))
    return Grammar(tuple(usable.items()) if usable[_START] else ())


def one_of(sentences: Iterable[Wording]) -> Grammar:
    return Grammar(((_START, tuple(sentences)),))


def _unfolded(wordings: Iterable[Wording], rules: Rules) -> Iterator[Wording]:
    """The same wordings, each beginning with a word or empty."""
    for wording in wordings:
        if wording and isinstance(first := wording[0], Slot):
            yield from _unfolded((start + wording[1:] for start in rules[first.name]), rules)
        else:
            yield wording


def _said(names: Iterable[str]) -> tuple[Wording, ...]:
    return tuple(dict.fromkeys(filter(None, map(spoken, names))))


@cache
def _common_rules() -> Rules:
    return {
        "number": ((Slot("small_number"),), (Slot("large_number"),)),
        "small_number": _said(map(spelled, range(13))),
        "large_number": (*_said(map(spelled, [*range(13, 20), 100])), (Slot("tens"), Slot("unit"))),
        "tens": _said(map(spelled, range(20, 100, 10))),
        "unit": ((), *_said(map(spelled, range(1, 10)))),
        **{name: expanded(template) for name, template in DICE_RULES.items()},
    }


def _answer_rules(answers: Answers) -> Rules:
    others = (other for others in answers.choices.values() for other in others)
    forms: list[Wording] = [(Slot("choice"),)]
    rules: Rules = {"choice": _said([*answers.choices, *others])}
    if answers.numbers:
        rules["before_number"] = expanded(BEFORE_NUMBER)
        rules["amount"] = _said(map(spelled, answers.numbers[:_MOST_NUMBERS]))
        rules["after_number"] = expanded(AFTER_NUMBER)
        forms.append((Slot("before_number"), Slot("amount"), Slot("after_number")))
    if answers.faces and answers.count <= _MOST_FACES:
        ten_or_zero = ["zero", "ten"] if len(answers.faces) == 10 else []
        rules["before_faces"] = expanded(f"{BEFORE_FACES} [a]")
        rules["face"] = _said([*map(spelled, answers.faces[:_MOST_NUMBERS]), *ten_or_zero])
        rules["and"] = expanded("[and [a]]")
        rules["faces"] = ((Slot("face"), *(Slot("and"), Slot("face")) * (answers.count - 1)),)
        forms += [(Slot("faces"),), (Slot("before_faces"), Slot("faces"))]
    return {**rules, "answer": tuple(forms)}
