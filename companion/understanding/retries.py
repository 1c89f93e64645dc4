"""Whether a line that was kept as story was a failed try at the command that follows it."""

from rapidfuzz.distance import Indel

from companion.phrases import Command
from companion.phrases.carriers import bare
from companion.phrases.words import spoken
from companion.understanding.context import Context
from companion.understanding.in_line import LONGEST
from companion.understanding.nearest import nearest
from companion.understanding.stories import may_be_a_request
from companion.understanding.yes_no import is_yes_or_no

_SAME_WORDS = 0.8  # the share of their letters that two tries have in common
_SAME_WORDS_IF_NEAR = 0.6  # and if the first was already nearly that command
_SAME_MEANING = 0.7  # likeness to the command's examples


def is_retry(kept: str, near: str, line: str, command: Command, context: Context) -> bool:
    if not kept or max(len(kept), len(line)) > LONGEST:
        return False
    before, now = (" ".join(spoken(bare(each))) for each in (kept, line))
    if before == now or (near == command.name and is_yes_or_no(line)):  # "Did you mean …?" "Yes."
        return True
    if not may_be_a_request(kept):  # "I draw a card" is story, even just before "draw a card"
        return False
    least = _SAME_WORDS_IF_NEAR if near == command.name else _SAME_WORDS
    if Indel.normalized_similarity(before, now) >= least:
        return True
    like = nearest(kept, context, addressed=True, least=_SAME_MEANING)
    return isinstance(like, Command) and like.name == command.name
