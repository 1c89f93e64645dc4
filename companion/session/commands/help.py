"""What can be said now."""

from companion.errors import BadInput
from companion.phrases import Phrase
from companion.replies import Aloud, Part, Unspoken
from companion.session.guidance import how_to_answer, in_words
from companion.session.session import Session
from companion.session.state import CONFERRING, LOBBY, PAUSED, PLAYING
from companion.text import listed, nearest
from companion.understanding import Context

_IN_FREE_PLAY = (
    "roll two d six",
    "ask the oracle",
    "draw a card",
    "give me a prompt",
    "set health to five",
    "add rope to my pack",
)
_WITH_A_RULESET = (
    "take one momentum",
    "start a dangerous vow called find the bell",
    "mark progress",
    "ask the oracle",
)
_IN_A_STORY = ("scratch that", "read that back", "skip")
_ELSEWHERE = ("say that again", "go back", "how do we stand")
_EXAMPLES_SAID = 3  # of each family, by `help all`


def usage(phrase: Phrase) -> str:
    return f"{phrase.name} {phrase.argument}".strip()


def for_now(session: Session) -> list[Part]:
    """The few things that fit this moment."""
    prompt = session.prompt
    if session.mode is PAUSED:
        return ["Nothing is stored while we are paused."]
    useful: tuple[str, ...] = _IN_A_STORY if session.mid_story else _ELSEWHERE
    if session.mode is LOBBY:
        useful = _ELSEWHERE[:2]
    elif prompt.takes_commands:
        useful = _IN_FREE_PLAY
        if rulebook := session.campaign.context.game.rulebook:
            move = next((each.name.lower() for each in rulebook.moves), "")
            useful = (*filter(None, (move, move and f"what is {move}")), *_WITH_A_RULESET)
    told = how_to_answer(session)
    if prompt.default and prompt.kind not in ("roll", "card"):
        told += f" Skip takes {in_words(session, prompt.default)}."
    wake = session.controls.settings.wake_word
    start = f'After "{wake}", you' if session.at_table and session.controls.listener else "You"
    things = listed((f'"{each}"' for each in (*useful, "goodbye")), "or")
    rest = f"For the rest, say {session.addressed('help with everything')}."
    return [told, f"{start} can also say {things}, in your own words.", rest]


def on_everything(session: Session) -> list[Part]:
    mode = CONFERRING if session.mode is PLAYING else session.mode  # so as to list dictation too
    families: dict[str, list[Phrase]] = {}
    for row in session.rows.values():
        if mode in row.modes:
            families.setdefault(row.family, []).append(row.phrase)
    parts: list[Part] = []
    is_spoken = session.controls.speaker or session.controls.listener
    for title, phrases in families.items():
        examples = listed((f'"{each.example}"' for each in phrases[:_EXAMPLES_SAID]), "or")
        parts += [Unspoken(f"{title}: {', '.join(map(usage, phrases))}")]
        parts += [Aloud(f"{title}: you can say {examples}.")] if is_spoken else []
    return [*parts, Unspoken("For more on one, type /help and its name.")]


def on_command(session: Session, name: str) -> list[Part]:
    row = session.rows.get(nearest(name.removeprefix("/").lower(), session.rows) or "")
    if row is None:
        raise BadInput("There is no such command. Type /help all to list them.")
    phrase = row.phrase
    return [Unspoken(f"/{usage(phrase)}"), f'{phrase.help} By voice: "{phrase.example}".']


def completions(context: Context) -> list[str]:
    """Whole lines that may be typed, with a slash before each command."""
    lines = list(context.answers.choices)
    for phrase in context.vocabulary.phrases:
        lines.append(f"/{phrase.name}")
        for slot, names in context.vocabulary.lists.items():
            if any(f"{{{slot}}}" in template for template in phrase.templates):
                lines += [f"/{phrase.name} {name}" for name in names]
    return lines
