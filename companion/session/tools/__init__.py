"""The commands that work alike in every game, by their names in the phrase table."""

from collections.abc import Callable

from companion.phrases import Command
from companion.session.step import CommandStep
from companion.session.tools import basics, chance, corrections, counters, people, safety

TOOLS: dict[str, Callable[[CommandStep, Command], None]] = {
    "roll": chance.roll,
    "draw": chance.draw,
    "odds of": chance.odds,
    "tables": chance.tables,
    "ask": chance.ask,
    "idea": chance.idea,
    "prompt": chance.prompt,
    "card": chance.card,
    "shuffle": chance.shuffle,
    "add": counters.add,
    "take": counters.take,
    "set": counters.set_to,
    "clock": counters.clock,
    "tick": counters.tick,
    "counters": counters.show,
    "scene": basics.scene,
    "remember": people.remember,
    "who is": people.who_is,
    "eulogy for": people.eulogy,
    "note": basics.note,
    "status": basics.status,
    "recap": basics.recap,
    "search": basics.search,
    "dice": basics.choose_dice,
    "export": basics.export_chronicle,
    "replace": corrections.replace_words,
    "that was": corrections.that_was,
    "replay": corrections.replay,
    "x card": safety.x_card,
    "veil": safety.veil,
    "unveil": safety.unveil,
    "forget": safety.forget,
    safety.CHOOSE_TEXT.name: safety.choose_text,
}
