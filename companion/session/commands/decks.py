"""Decks of prompts, and playing cards."""

import zlib
from collections.abc import Sequence

from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.protocol import Prompt
from companion.phrases import Command
from companion.session.commands.chance import find_table, warn_once
from companion.session.commands.family import Family
from companion.session.step import CommandStep
from companion.tables.cards import JOKERS, PACK, read_card
from companion.text import counted, folded, listed

family = Family("Dice, tables and cards")
_FIRST_DECK = "Letters from the front"
_CARDS = "playing cards"
_PACK = (*PACK, *JOKERS)


@family.step(
    "prompt",
    "[(give me|give us|draw) (a|another)] prompt [[from] [the] {table}]",
    takes="[DECK]",
    say="give me a prompt",
    lapses=True,
    is_chance=True,
    like="""I need a writing prompt. Ask me a story question. Deal me a prompt. What should I
        write about next? Give me a question to answer. I'd like a different prompt.""",
    keywords=("prompt",),
)
def prompt(step: CommandStep, command: Command) -> None:
    """Deal a prompt, with no repeats. Any table is a deck."""
    library = step.context.library
    if (deck := find_table(step, command.argument or step.position.deck or _FIRST_DECK)) is None:
        return
    cards = [row.text for row in deck.rows]
    if not _undealt(step, deck.name, cards):
        _gather(step, deck.name)
        step.say("That deck was used up, so I have shuffled it.")
    row = deck.rows[_deal(step, deck.name, cards)]
    text = library.look_up(deck, row.totals[0].start, step.throw_unseen).text
    step.pose(Entry("draw", text, deck.name, player=step.player))
    warn_once(step, deck)
    step.update(deck=deck.name)
    step.label = "the prompt"


@family.step(
    "card",
    "card",
    "(draw|deal) [a|another] card",
    "(draw|deal) {number} (card|cards)",
    typed=("card {number}",),
    takes="[COUNT]",
    say="draw a card",
    is_chance=True,
    also=("(deal|give|draw|pull|pick|flip) [me|us] (a|another|one) [playing] card",),
    like="""Deal me a card. Turn over the next card. Take the top card from the deck. I'll take
        another card.""",
    keywords=("card", "cards"),
)
def card(step: CommandStep, command: Command) -> None:
    """Draw playing cards."""
    pack = [f"the {each.name}" for each in (_PACK if step.position.jokers else PACK)]
    count = command.argument or "1"
    if count not in map(str, range(1, len(pack) + 1)):
        raise BadInput(f"Draw from 1 to {len(pack)} cards, such as: card 3.")
    left = len(_undealt(step, _CARDS, pack)) - int(count)
    if left < 0:
        have = counted(left + int(count), "card")
        raise BadInput(f'The deck has {have} left. Say "shuffle the deck" to gather them all.')
    drawn = [pack[_next_card(step, pack)] for _ in range(int(count))]
    text = f"You draw {listed(drawn)}. That leaves {counted(left, 'card')}."
    step.announce(Entry("roll", text, player=step.player))
    step.label = "the draw of cards"


def _next_card(step: CommandStep, pack: Sequence[str]) -> int:
    question = Prompt("card", "card", "Draw a card. Which is it?")
    if not step.position.physical_cards or not (drawn := read_card(step.ask(question))):
        return _deal(step, _CARDS, pack)
    left = [_PACK[place] for place in _undealt(step, _CARDS, pack)]
    if (card := drawn.among(left)) is None:
        raise BadInput(f"The {drawn.name} is not in the deck now. Draw another, or shuffle.")
    return _deal(step, _CARDS, pack, _PACK.index(card))


@family.step(
    "shuffle",
    "shuffle [the (deck|cards)] [{jokers}]",
    takes="[with jokers]",
    say="shuffle the deck",
    like="""Mix up the cards. Reshuffle the deck. Put all the cards back in the deck. I'd like a
        fresh deck.""",
    keywords=("shuffle", "reshuffle"),
)
def shuffle(step: CommandStep, command: Command) -> None:
    """Gather the playing cards."""
    jokers = {"": step.position.jokers, "jokers": True, "with jokers": True}
    jokers |= dict.fromkeys(("without jokers", "no jokers"), False)
    if folded(command.argument) not in jokers:
        raise BadInput("Say shuffle, shuffle with jokers, or shuffle without jokers.")
    step.update(jokers=jokers[folded(command.argument)])
    _gather(step, _CARDS)
    size = "54 cards, with jokers" if step.position.jokers else "52 cards"
    step.announce(Entry("roll", f"The deck is shuffled: {size}.", player=step.player))
    step.label = "the shuffle"


# A dealt card is remembered by a checksum of its text, so a deck can be edited while in use.


def _undealt(step: CommandStep, pile: str, cards: Sequence[str]) -> list[int]:
    dealt = set(step.board.dealt.get(pile, ()))
    return [place for place, text in enumerate(cards) if zlib.crc32(text.encode()) not in dealt]


def _deal(step: CommandStep, pile: str, cards: Sequence[str], place: int | None = None) -> int:
    if place is None:
        left = _undealt(step, pile, cards)
        place = left[step.random(f"deck {pile}", len(left))]
    dealt = (*step.board.dealt.get(pile, ()), zlib.crc32(cards[place].encode()))
    step.board = step.board.with_dealt(pile, dealt)
    return place


def _gather(step: CommandStep, pile: str) -> None:
    step.board = step.board.with_dealt(pile, ())
