"""What may be said, as an automaton over words, for the speech decoders.

A grammar only guides a decoder. What comes back is parsed like any other line.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from companion.phrases.carriers import CLOSERS
from companion.phrases.model import Answers, Phrase, Vocabulary
from companion.phrases.numbers import spelled
from companion.phrases.spoken_dice import DICE_RULES
from companion.phrases.templates import Slot, Wording, expanded, templates_of
from companion.phrases.words import spoken
from companion.tables.cards import JOKERS, PACK

ANY = "*"  # as a word of a grammar: one or more words of any kind
END = ""  # as a word of a grammar: the sentence may end here
START = "sentence"  # the rule that a grammar starts from
Rules = dict[str, tuple[Wording, ...]]

# What people say around a number, and before their faces or their card.
BEFORE_NUMBER = "[[i|i'll|we] (roll|take|use) | i (choose|pick) | sector | number]"
AFTER_NUMBER = "[dice|die]"
BEFORE_FACES = "[[i|we] (rolled|got) | it's | it is | that's | it shows]"
BEFORE_CARD = "[(i|we) (drew|got) | it's | it is] [the]"

_YES_OR_NO = "(yeah | yep | nope | (that's|that is|it's) [not] (true|false|right|wrong|correct))"
_FEW_CHOICES = 5  # among more, each further wording is a rival to the rest
_MOST_NUMBERS = 1000
_MOST_FACES = 12  # a longer roll is left to free recognition


class Grammar:
    """States are numbers, from 0. Each is worked out when it is first reached."""

    def __init__(self, rules: Rules) -> None:
        self._rules = _without_dead_ends(rules)
        self._states = [frozenset(self._unfolded([(Slot(START),)]))]
        self._numbers = {self._states[0]: 0}
        self._steps: dict[int, dict[str, int]] = {}

    def step(self, state: int) -> dict[str, int]:
        """The state that each word leads to."""
        if state not in self._steps:
            following = defaultdict(list)
            for wording in self._states[state] - {()}:
                following[str(wording[0])].append(wording[1:])
            step = self._steps[state] = {END: -1} if () in self._states[state] else {}
            for word, endings in sorted(following.items()):
                after = frozenset(self._unfolded(endings))
                step[word] = self._numbers.setdefault(after, len(self._states))
                if step[word] == len(self._states):
                    self._states.append(after)
        return self._steps[state]

    def steps(self) -> list[dict[str, int]]:
        """The whole automaton."""
        return [self.step(state) for state, _ in enumerate(self._states)]  # the list grows

    def follow(self, words: Iterable[str], state: int = 0) -> int | None:
        for word in words:
            if word not in self.step(state):
                return None
            state = self.step(state)[word]
        return state

    def accepts(self, words: Iterable[str]) -> bool:
        state = self.follow(words)
        return state is not None and END in self.step(state)

    def may_go_on(self, state: int) -> bool:
        """Whether more words could make a sentence that ends here into another request."""
        return not self.step(state).keys() <= {END, *(each[0] for each in expanded(CLOSERS))}

    def fragments(self) -> list[tuple[str, ...]]:
        """Sentences that between them hold every pair of neighbouring words, for a bigram model."""
        steps = self.steps()
        endings: dict[int, tuple[str, ...]] = {-1: ()}
        for _ in steps:
            found = {
                state: (word, *endings[after])
                for state, step in enumerate(steps)
                for word, after in step.items()
                if state not in endings and after in endings
            }
            if not found:
                break
            endings |= found
        sentences, reached = {}, {(0, END)}
        openings: list[tuple[int, tuple[str, ...]]] = [(0, (END,))]
        for state, opening in openings:  # the list grows
            for word, after in steps[state].items():
                sentences[opening[-1], word] = (*opening, word, *endings[after])[1:-1]
                if word != END and (after, word) not in reached:
                    reached.add((after, word))
                    openings.append((after, (*opening, word)))
        return list(dict.fromkeys(sentences.values()))

    def _unfolded(self, wordings: Iterable[Wording]) -> Iterator[Wording]:
        """The same wordings, each beginning with a word or empty."""
        for wording in wordings:
            if wording and isinstance(first := wording[0], Slot):
                yield from self._unfolded(start + wording[1:] for start in self._rules[first.name])
            else:
                yield wording


def grammar(rules: Rules) -> Grammar:
    """The same object for the same rules, so that what decoders work out for it is kept."""
    return _compiled(tuple(rules.items()))


@lru_cache(maxsize=4)
def _compiled(rules: tuple[tuple[str, tuple[Wording, ...]], ...]) -> Grammar:
    return Grammar(dict(rules))


def rules_of(vocabulary: Vocabulary) -> Rules:
    """The rule "answer", and every rule that the wordings of the commands may use."""
    return {
        **{name: _listed(tuple(names)) for name, names in vocabulary.lists.items()},
        **_common_rules(),
        **_answer_rules(vocabulary.answers),
    }


def wordings_of(phrases: Sequence[Phrase]) -> tuple[Wording, ...]:
    return tuple(w for phrase in phrases for each in templates_of(phrase) for w in expanded(each))


def _without_dead_ends(rules: Rules) -> Rules:
    """Without the wordings that need an empty list, such as "who is {person}" with no people."""
    usable: Rules = {}

    def can_say(part: str | Slot) -> bool:
        if isinstance(part, str):
            return True
        if part.name not in usable:
            rule = usable[part.name] = rules.get(part.name, ())  # a rule may use itself
            usable[part.name] = tuple(wording for wording in rule if all(map(can_say, wording)))
        return bool(usable[part.name])

    can_say(Slot(START))
    return usable


def _said(names: Iterable[str]) -> tuple[Wording, ...]:
    return tuple(dict.fromkeys(filter(None, map(spoken, names))))


@lru_cache(maxsize=64)  # A ruleset has hundreds of names, which are the same at every question.
def _listed(names: tuple[str, ...]) -> tuple[Wording, ...]:
    return _said(names)


@cache
def _common_rules() -> Rules:
    return {
        **dict.fromkeys(("text", "name", "Name"), ((ANY,),)),
        "number": ((Slot("small_number"),), (Slot("large_number"),)),
        "small_number": _said(map(spelled, range(13))),
        "large_number": (*_said(map(spelled, [*range(13, 20), 100])), (Slot("tens"), Slot("unit"))),
        "amount": ((Slot("small_number"),),),
        "adds": expanded("(with|plus) {counter} [plus {small_number}] | plus {small_number}"),
        "tens": _said(map(spelled, range(20, 100, 10))),
        "unit": ((), *_said(map(spelled, range(1, 10)))),
        **{name: expanded(template) for name, template in DICE_RULES.items()},
    }


def _answer_rules(answers: Answers) -> Rules:
    others = (other for others in answers.choices.values() for other in others)
    forms: list[Wording] = [(Slot("choice"),)]
    rules: Rules = {"choice": _said([*answers.choices, *others])}
    if "yes" in answers.choices and len(answers.choices) <= _FEW_CHOICES:
        rules["choice"] += expanded(_YES_OR_NO)
    if answers.numbers:
        rules["before_number"] = expanded(BEFORE_NUMBER)
        rules["answer_number"] = _said(map(spelled, answers.numbers[:_MOST_NUMBERS]))
        rules["after_number"] = expanded(AFTER_NUMBER)
        forms.append((Slot("before_number"), Slot("answer_number"), Slot("after_number")))
    if answers.faces and answers.count <= _MOST_FACES:
        ten_or_zero = ["zero", "ten"] if len(answers.faces) == 10 else []
        rules["before_faces"] = expanded(f"{BEFORE_FACES} [a]")
        rules["face"] = _said([*map(spelled, answers.faces[:_MOST_NUMBERS]), *ten_or_zero])
        rules["and"] = expanded("[and [a]]")
        rules["faces"] = ((Slot("face"), *(Slot("and"), Slot("face")) * (answers.count - 1)),)
        if len(answers.faces) == 100:  # percentile dice may be read as a tens and a units face
            rules["face"] += expanded("({tens} | ten | double zero) {and} {digit}")
            rules["digit"] = _said(map(spelled, range(10)))
        forms += [(Slot("faces"),), (Slot("before_faces"), Slot("faces"))]
    if answers.cards:
        rules["before_card"] = expanded(BEFORE_CARD)
        rules["playing_card"] = _said(["joker", *(card.name for card in (*PACK, *JOKERS))])
        forms.append((Slot("before_card"), Slot("playing_card")))
    return {**rules, "answer": tuple(forms)}
