"""Whether a line that is held for a table's story was only said across the table."""

import re

from companion.phrases.templates import sentences
from companion.understanding.context import Context
from companion.understanding.stories import may_be_a_request

_LEAST_LIKENESS = 0.6
_EXAMPLES = sentences(  # model-written
    """
    Does anybody want another drink? Who wants tea or coffee? Pass me the crisps. Is there any pizza
    left? Shall we order some food? Can I get you a beer? Where's the bathroom? Whose phone is that?
    Has anyone seen my pencil? Hand me those dice. What time is it? It's getting late.
    Oh, that's lovely. That's so sad. Oh no, that's grim. That's brilliant. I love that. Nice one.
    Good idea. Oh my god. Wow. That's hilarious. Hang on, let me think. What should I say here?
    Is it my turn? You go. Any ideas, guys? What do you reckon? Is it listening? Did it get that?
    """
)


def sounds_like_talk(line: str, context: Context) -> bool:
    """It calls a player by name, or is like what friends say at any table. It never narrates."""
    if not may_be_a_request(line):
        return False
    players = "|".join(map(re.escape, context.vocabulary.lists.get("player", ())))
    if players and re.search(
        rf"(?i), (?:{players})\W*$|\b(?:{players}),+ (?:can |could |do )?you", line
    ):
        return True
    return max(context.likeness(line, _EXAMPLES), default=0) >= _LEAST_LIKENESS
