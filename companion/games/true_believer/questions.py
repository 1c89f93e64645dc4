"""The question that each phase of a war asks."""

from collections.abc import Callable

from companion.games.entry import Entry
from companion.games.protocol import Cue, Prompt, cue
from companion.games.true_believer.action import target
from companion.games.true_believer.state import SECTORS, Comrade, Soldier, War, printed
from companion.text import counted

MOST_DICE = 100
FOUND = "What was found"
MEMORY = "A memory"

_TOPICS = {
    "scene": "The war, here and now",
    "details": "What the others saw",
    "deed": "In the Enemy's face",
    "advance": "The advance",
    "prize": "What was won",
    "found": FOUND,
    "retreat": "The retreat",
    "price": "The price",
    "rites": "The rites of grief",
}
# The stories that the others tell, each with its offset for `War.other`.
_OTHERS_TELL = {"details": 0, "prize": 1, "price": 1, "found": 2, "rites": 2}
_DIGIT_WORDS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_YES = ("yeah", "yes please")
_NO = ("nope", "no thanks", "no thank you")
_ON_PAPER = (
    "it's on paper",
    "in paper",
    "piece of paper",
    "keep it on paper",
    "i'll keep it on paper",
    "write it down",
    "i'll write it down",
    "i wrote it down",
    "written down",
    "written it down",
    "keep it secret",
    "keep it to myself",
)
_SIDES = {
    "left": ("on the left", "the left", "left flank", "left wing", "left side"),
    "centre": (
        "center",
        "middle",
        "the middle",
        "in the centre",
        "in the center",
        "in the middle",
        "straight ahead",
    ),
    "right": ("on the right", "the right", "right flank", "right wing", "right side"),
}
_AFTER_DEATH = {
    "enlist": (
        "enlist again",
        "a new soldier",
        "another soldier",
        "new character",
        "sign up",
        "play again",
        "keep playing",
    ),
    "sit out": ("i sit out", "sit it out", "sit this one out", "stay out", "just watch"),
}


def prompt(war: War) -> Prompt:
    return _story(war) if war.phase in _TOPICS else _QUESTIONS[war.phase](war)


def _ask(war: War, player: str, key: str, **slots: object) -> Cue:
    """At a table a question starts with the name of whoever should answer."""
    question = cue(key, **slots)
    return question if war.solo else cue("addressed", player=player, question=question)


def _story(war: War) -> Prompt:
    soldier = war.soldier
    speaker = war.other(_OTHERS_TELL[war.phase]) if war.phase in _OTHERS_TELL else war.teller
    entry = Entry(
        "story",
        topic=_TOPICS[war.phase],
        speaker=speaker,
        player=war.active,
        about=soldier.nickname,
        person=soldier.key,
    )
    words = _ask(war, speaker, _story_key(war), nickname=soldier.nickname)
    return Prompt(war.phase, "story", words, speaker, entry=entry)


def _story_key(war: War) -> str:
    """Some stories have other wordings for a soldier with few Digits, or for a long war."""
    digits = len(war.soldier.digits)
    if war.phase == "deed" and war.brief:
        return "deed brief"
    if war.phase == "scene" and digits <= 3:
        return "scene last" if digits == 1 else "scene worn"
    if war.phase == "found" and war.turn > 8:
        return "found late"
    return war.phase


def _roll(war: War, key: str, count: int, **slots: object) -> Prompt:
    words = _ask(war, war.teller, key, **slots)
    span = (war.faces[0], war.faces[-1])
    return Prompt(war.phase, "roll", words, war.teller, span=span, dice=f"{count}d10")


def _name(war: War, player: str, key: str, person: Soldier | Comrade) -> Prompt:
    default = "-".join(_DIGIT_WORDS[digit % 10] for digit in person.serial[-2:])
    words = _ask(war, player, key, serial=printed(person.serial), owner=war.active)
    return Prompt(war.phase, "name", words, player, default=default, names_someone=True)


def _true_name(war: War) -> Prompt:
    key = "true name solo" if war.solo else "true name"
    words = _ask(war, war.teller, key, nickname=war.soldier.nickname)
    choices: dict[str, tuple[str, ...]] = {"on paper": _ON_PAPER}
    return Prompt("true-name", "secret", words, war.teller, choices, still_secret=True)


def _reveal(war: War) -> Prompt:
    words = _ask(war, war.teller, "reveal", nickname=war.soldier.nickname)
    return Prompt("true-name", "secret", words, war.teller)


def _dice_count(war: War) -> Prompt:
    words = _ask(war, war.teller, "dice count", target=target(war.soldier, war.rules))
    return Prompt(war.phase, "number", words, war.teller, default="1", span=(1, MOST_DICE))


def _sector(war: War) -> Prompt:
    words = _ask(war, war.teller, "sector won" if war.success else "sector lost")
    return Prompt(war.phase, "number", words, war.teller, _SIDES, default="5", span=(1, SECTORS))


def _symbol(war: War) -> Prompt:
    player, symbol = war.other(2), war.chosen_symbol or war.suggested_symbol
    words = _ask(war, player, "symbol", symbol=symbol)
    return Prompt(war.phase, "name", words, player, {symbol: ("yes", *_YES)}, default=symbol)


def _memory(war: War) -> Prompt:
    comrade = war.soldier.comrades[-1]
    entry = Entry(
        "story",
        topic=MEMORY,
        speaker=war.teller,
        player=war.active,
        about=comrade.nickname,
        person=comrade.key,
    )
    words = _ask(war, war.teller, "memory", comrade=comrade.nickname, nickname=war.soldier.nickname)
    return Prompt(war.phase, "story", words, war.teller, entry=entry)


def _hear_memories(war: War) -> Prompt:
    choices = {"yes": (*_YES, "read them"), "no": _NO}
    return Prompt(war.phase, "choose", cue("hear memories"), choices=choices, default="no")


def _eulogy(war: War) -> Prompt:
    name = war.soldier.true_name or war.soldier.nickname
    entry = Entry(
        "eulogy",
        topic=f"Eulogy for {name}",
        speaker=war.eulogist,
        player=war.active,
        about=name,
        person=war.soldier.key,
    )
    words = _ask(war, war.eulogist, "eulogy", name=name)
    return Prompt(war.phase, "story", words, war.eulogist, entry=entry)


def _another_eulogy(war: War) -> Prompt:
    nobody = (*_NO, "no one", "nobody", "no one else", "nobody else", "that's everyone")
    choices: dict[str, tuple[str, ...]] = {"no": nobody, "yes": _YES}
    choices |= {player: () for player in war.players if player not in choices}
    return Prompt(war.phase, "choose", cue("another eulogy"), choices=choices, default="no")


def _after_death(war: War) -> Prompt:
    others_fight = any(soldier.alive and soldier.player in war.players for soldier in war.soldiers)
    words = _ask(war, war.active, "after death" if others_fight else "after last death")
    return Prompt(war.phase, "choose", words, war.active, _AFTER_DEATH, default="sit out")


_QUESTIONS: dict[str, Callable[[War], Prompt]] = {
    "serial": lambda war: _roll(war, "serial", 6),
    "nickname": lambda war: _name(
        war, war.other(), "nickname solo" if war.solo else "nickname", war.soldier
    ),
    "true-name": _true_name,
    "dice-count": _dice_count,
    "action": lambda war: _roll(
        war, "action", war.dice_count, dice=counted(war.dice_count, "die", "dice")
    ),
    "sector": _sector,
    "comrade-serial": lambda war: _roll(war, "comrade serial", 6),
    "comrade-name": lambda war: _name(war, war.teller, "comrade name", war.soldier.comrades[-1]),
    "memory": _memory,
    "reveal": _reveal,
    "eulogy": _eulogy,
    "another-eulogy": _another_eulogy,
    "after-death": _after_death,
    "finished": lambda war: Prompt("finished", "finished", cue("finished")),
    # Only a campaign saved in format 1 can stand at these.
    "symbol": _symbol,
    "hear-memories": _hear_memories,
}
