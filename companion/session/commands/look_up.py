"""Looking up a row or a card that the players rolled or drew themselves."""

from companion.errors import BadInput
from companion.games.entry import Entry
from companion.phrases import Command
from companion.phrases.numbers import whole_number
from companion.phrases.words import words_and_signs
from companion.session.commands import chance
from companion.session.commands.family import Family
from companion.session.session import Session
from companion.session.step import CommandStep
from companion.tables.cards import Card, read_card
from companion.tables.library import Library
from companion.tables.model import Table

family = Family("Dice, tables and cards")


def _has_a_table(session: Session, command: Command) -> bool:
    """With no table of cards, "The queen of spades" is a line of the story."""
    is_only_a_card = len(command.arguments) == 1 and read_card(command.argument)
    return not is_only_a_card or bool(_decks(session.campaign.context.library))


@family.step(
    "look up",
    "look up [row|number|prompt] {number} [(in|on) [the] {table} [table]]",
    "look up [the] {playing_card} [(in|on) [the] {table} [table]]",
    "[the] {playing_card}",
    typed=("look up {word} in {table}",),
    takes="ROW|CARD [in TABLE]",
    say="look up four in weather",
    lapses=True,
    applies=_has_a_table,
)
def look_up(step: CommandStep, command: Command) -> None:
    """Read out a table's row. A row with visits, such as 3a and 3b, gives its next one."""
    given, *named = command.parts("in|on")
    number = whole_number(words_and_signs(given))
    if (key := read_card(given) if number is None else number) is None:
        raise BadInput("Give a number or a card, such as: look up 14 in prompts.")
    table = chance.find_table(step, named[0]) if named else _usual_table(step, key)
    if table is None:
        return
    step.board, visit = step.board.visited(table.name, _row_of(table, key))
    found = step.context.library.look_up(table, key, step.throw_unseen, visit)
    topic = f"{table.name}, {found.key}"
    step.say(f"{topic}:")
    step.pose(Entry("draw", found.text, topic, player=step.player))
    step.update(looked_up=table.name)
    step.label = "the look-up"


def _row_of(table: Table, key: int | Card) -> int | None:
    """Every total in a row's range is a visit to that row."""
    total = key if isinstance(key, int) else table.total_for(key)
    rows = [] if total is None else table.rows_for(total)
    return rows[0].totals[0].start if rows else total


def _usual_table(step: CommandStep, key: int | Card) -> Table | None:
    """The last one looked up in. For a card, failing that, one that is keyed by cards."""
    library, last = step.context.library, step.position.looked_up
    if last in library.names() and (table := library.find(last)).has_cards == isinstance(key, Card):
        return table
    if isinstance(key, int):
        raise BadInput(f"Name the table, such as: look up {key} in prompts.")
    decks = _decks(library)
    if not decks:
        raise BadInput("None of your tables is keyed by playing cards.")
    return library.find(decks[0]) if len(decks) == 1 else chance.ask_which(step, decks)


def _decks(library: Library) -> list[str]:
    return [name for name in library.names() if library.find(name).has_cards]
