"""What can be said now."""

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import Phrase, Vocabulary
from companion.ports import Listening
from companion.replies import Part, Unspoken
from companion.session.evening import Evening
from companion.session.prompts import FREE_TEXT
from companion.session.state import CONFERRING, PLAYING
from companion.text import listed

_MOST_USEFUL = ("undo", "repeat", "skip", "status", "roll", "idea", "quit")


def usage(phrase: Phrase) -> str:
    return f"{phrase.name} {phrase.argument}".strip()


def for_now(evening: Evening) -> list[Part]:
    mode = CONFERRING if evening.mode is PLAYING else evening.mode  # so as to list dictation too
    rows, prompt = [row for row in evening.rows.values() if mode in row.modes], evening.prompt
    listening = evening.listening() if evening.controls.listener else None
    groups: dict[str, list[str]] = {}
    for row in rows:
        groups.setdefault(row.family, []).append(usage(row.phrase))
    parts: list[Part] = [Unspoken(f"{title}: {', '.join(each)}") for title, each in groups.items()]
    parts += [
        Unspoken("For more on one, type /help and its name."),
        *_how_to_answer(prompt, listening),
    ]
    if listening:
        start = f', after "{listening.wake_word}",' if listening.needs_wake else ""
        useful = (f'"{row.phrase.example}"' for row in rows if row.phrase.name in _MOST_USEFUL)
        parts.append(f"You can also{start} say {listed(useful, 'or')}.")
    elif prompt.kind in FREE_TEXT and not (prompt.takes_commands or prompt.names_someone):
        parts.append("Here a command starts with a slash, such as /undo.")
    return parts


def on_command(evening: Evening, name: str) -> list[Part]:
    row = evening.rows.get(evening.vocabulary().nearest(name.removeprefix("/")) or "")
    if row is None:
        raise BadInput("There is no such command. Type /help to list them.")
    phrase = row.phrase
    return [Unspoken(f"/{usage(phrase)}"), f'{phrase.help} By voice: "{phrase.example}".']


def _how_to_answer(prompt: Prompt, listening: Listening | None) -> list[str]:
    low, high = prompt.span or (0, 0)
    if listening is None:
        story = "Type the story, or press Enter to pass it."
    elif listening.dictation == "story":
        story = 'Tell the story. By themselves, you can say "scratch that", "read that back", '
        story += '"new paragraph" or "end story".'
    else:
        story = 'Say "start story", tell it, and then say "end story" by itself.'
    ways = {
        "choose": f"Answer {listed(prompt.choices, 'or')}.",
        "number": f"Give a number from {low} to {high}.",
        "roll": f"Roll {prompt.dice} and give each face, or say roll for me.",
        "card": "Draw a card and name it, like queen of spades, or say deal for me.",
        "name": "Give a word or two." + ' Or say "spell it".' * bool(listening),
        "secret": "What you type here stays hidden. Skip leaves it on paper.",
        "story": story,
    }
    is_chance = prompt.kind in ("roll", "card")
    default = [f"Skip takes {prompt.default}."] if prompt.default and not is_chance else []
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
