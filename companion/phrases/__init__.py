"""How commands, answers, numbers and dice are worded."""

from companion.phrases.model import Answer, Answers, Command, Phrase, Vocabulary
from companion.phrases.spoken_dice import dice_from_speech

__all__ = [
    "Answer",
    "Answers",
    "Command",
    "Phrase",
    "Vocabulary",
    "dice_from_speech",
]
