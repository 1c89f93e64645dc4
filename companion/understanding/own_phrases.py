"""`hear --phrases`: a grammar of the user's own, whose sentences mean only themselves."""

from companion.evidence import Heard, Reading
from companion.phrases import Answer
from companion.phrases.grammar import START
from companion.phrases.sentences import sentence_rules
from companion.phrases.templates import Slot
from companion.ports import Guide, Listening, Weight
from companion.understanding.decide import Candidate, Decision, decide
from companion.understanding.meanings import Meaning, Talk, either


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
