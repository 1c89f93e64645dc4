"""Whether a line asks for more or for less, which a sentence model cannot tell."""

import re

from companion.phrases.words import words

# Words for how things are, which "too" and "not" turn round, and words for what to do about it.
_HIGH = (
    r"fast(?:er)?|quick(?:er|ly)?|rapid(?:ly)?|loud(?:er|ly)?|high(?:er)?|noisy|shout\w*|yell\w*"
)
_LOW = r"slow(?:er|ly)?|quiet(?:er|ly)?|soft(?:er|ly)?|low|faint|whisper\w*"
_RAISE = r"""up|increase\w*|raise\w*|rise|boost|hurry|accelerate|amplify|max\w*|add|gain\w*|get|got
    |found|find|earn\w*|more|plus"""
_LOWER = r"""down|decrease\w*|reduce\w*|lower\w*|lessen|limit|soften|drop\w*|lose|lost|spend|spent
    |use[ds]?|spending|off|away|damage|costs?|subtract|remove|deduct|fewer|less|minus|back(?! up)"""
_TURNED = r"\b(?:too|so|not|dont|stop|less|very|really|quit|never)(?: \w+){0,3}? "
_UNHEARD = re.compile(r"\b(?:cant|cannot|can not|hardly|barely|hard to|trouble) hear")
_LEFT_BEHIND = re.compile(r"\b(?:cant|cannot|can not|hard to) (?:keep up|follow)|take your time")


def asks_for_more(line: str) -> bool | None:
    """None if the line names no direction, or both."""
    clauses = [" ".join(words(clause)) for clause in re.split(r", so\b|[,.;!?]|\band\b", line)]
    votes = {vote for clause in clauses if (vote := _clause(clause)) is not None}
    return votes.pop() if len(votes) == 1 else None


def _clause(text: str) -> bool | None:
    if _UNHEARD.search(text) or _LEFT_BEHIND.search(text):
        return bool(_UNHEARD.search(text))
    if quality := re.search(rf"\b(?:(?P<high>{_HIGH})|{_LOW})\b", text):
        before = text[: quality.start()]
        # "A little too fast" is a complaint, and "so much faster" is not.
        turns = _TURNED if not quality[0].endswith("er") else r"\b(?:not|dont)\b.*"
        return bool(quality["high"]) != bool(re.search(f"{turns}$", before))
    # "Use up" lowers, though it has an "up".
    found = re.search(rf"(?x)\b(?P<lower>{_LOWER})\b", text)
    found = found or re.search(rf"(?x)\b(?P<lower>)(?:{_RAISE})\b", text)
    if found is None or re.search(r"\b(?:not|dont|never)\b", text[: found.start()]):
        return None
    return not found["lower"]
