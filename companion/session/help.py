"""What can be said now."""

from collections.abc import Sequence

from companion.games.protocol import Prompt
from companion.phrases import Phrase, Vocabulary
from companion.replies import Part, Unspoken
from companion.session.vocabulary import FREE_TEXT
from companion.text import listed

_MOST_USEFUL = ("undo", "repeat", "skip", "status", "roll", "x card", "quit")


def usage(phrase: Phrase) -> str:
    return f"{phrase.name} {phrase.argument}".strip()


def help_for(prompt: Prompt, vocabulary: Vocabulary, by_voice: bool, wake_word: str) -> list[Part]:
    """`wake_word` is empty where none is needed."""
    phrases = vocabulary.phrases
    width = max(len(usage(phrase)) for phrase in phrases)
    table = [Unspoken(f"/{usage(phrase):{width}}  {phrase.help}") for phrase in phrases]
    useful = [phrase for phrase in phrases if phrase.name in _MOST_USEFUL]
    if by_voice:
        start = f", after the word {wake_word}," if wake_word else ""
        examples = listed((f'"{phrase.example}"' for phrase in useful), "or")
        commands = f"At any time{start} you can say {examples}."
    elif prompt.kind in FREE_TEXT:
        commands = "Here a command starts with a slash, such as /undo."
    else:
        commands = f"At any time you can type {listed((each.name for each in useful), 'or')}."
    return [*table, *_how_to_answer(prompt, by_voice), commands]


def _how_to_answer(prompt: Prompt, by_voice: bool) -> Sequence[str]:
    low, high = prompt.span or (0, 0)
    ways = {
        "choose": f"Answer {listed(prompt.choices, 'or')}.",
        "number": f"Give a number from {low} to {high}.",
        "roll": f"Roll {prompt.dice} and give each face, or say roll for me.",
        "name": "Give a word or two.",
        "secret": "Type it, and it stays hidden. Skip leaves it on paper.",
        "story": 'Say "start story", tell it, then say "end story" by itself.'
        if by_voice
        else "Type the story, or press Enter to pass it.",
    }
    default = [f"Skip takes {prompt.default}."] if prompt.default and prompt.kind != "roll" else []
    return [ways[prompt.kind], *default] if prompt.kind in ways else []


def completions(vocabulary: Vocabulary) -> list[str]:
    """Whole lines that may be typed, with a slash before each command."""
    lines = list(vocabulary.answers.choices)
    for phrase in vocabulary.phrases:
        lines.append(f"/{phrase.name}")
        for slot, names in vocabulary.lists.items():
            if any(f"{{{slot}}}" in template for template in phrase.templates):
                lines += [f"/{phrase.name} {name}" for name in names]
    return lines
