"""Whether a line that was kept as story was a failed try at the command that follows it."""

from rapidfuzz.distance import Indel

from companion.phrases import Command
from companion.phrases.carriers import bare
from companion.phrases.words import spoken
from companion.understanding.context import Context
from companion.understanding.in_line import LONGEST
from companion.understanding.likely import among_clauses
from companion.understanding.stories import may_be_a_request, sentences_of
from companion.understanding.yes_no import is_yes_or_no

# These may come a breath before the command.
_LEAD_INS = ("ok", "okay", "right", "alright", "all right", "so", "well", "sorry", "oh")
_SAME_WORDS = 0.8  # the share of their letters that two tries have in common
_SAME_WORDS_IF_NEAR = 0.6  # and if the first was already nearly that command
_SAME_MEANING = 0.7  # likeness to the command's examples


def leads_in(line: str) -> bool:
    return " ".join(spoken(bare(line))) in _LEAD_INS


def is_retry(kept: str, near: str, line: str, command: Command, context: Context) -> bool:
    if not kept or max(len(kept), len(line)) > LONGEST:
        return False
    before, now = (" ".join(spoken(bare(each))) for each in (kept, line))
    if before == now or leads_in(kept):
        return True
    is_confirmed = near == command.name and is_yes_or_no(line)  # "Did you mean …?" "Yes."
    is_one_sentence = len(sentences_of(bare(kept))) == 1
    if is_confirmed and is_one_sentence:
        return True
    if not may_be_a_request(kept):  # "I draw a card" is story, even just before "draw a card"
        return False
    least = _SAME_WORDS_IF_NEAR if near == command.name else _SAME_WORDS
    starts_alike = near == command.name or before[:2] == now[:2]
    if is_one_sentence and starts_alike and Indel.normalized_similarity(before, now) >= least:
        return True
    meant = among_clauses(kept, context, True, _SAME_MEANING)
    return command in meant or Command(command.name) in meant
