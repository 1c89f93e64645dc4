"""What the table may do at any point of a war."""

from dataclasses import asdict, replace

from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.protocol import Effect, Keep, Move, Outcome, after, cue
from companion.games.seats import (
    clean_name,
    find_player,
    join_move,
    leave_move,
    seated_as,
    with_player,
    without_player,
)
from companion.games.true_believer.reports import front_line, show_map, show_odds
from companion.games.true_believer.rules import (
    call_eulogist,
    die,
    finish,
    go_to,
    mark,
    memories,
    next_turn,
)
from companion.games.true_believer.state import War
from companion.games.true_believer.symbols import SYMBOLS, symbol_named
from companion.text import folded, listed

# Groups of phases, in the order of play.
_ENLISTING = ("serial", "nickname", "true-name")
_BEFORE_THE_ROLL = ("scene", "details", "deed", "dice-count", "action")
_LINE_MOVED = ("advance", "prize", "found", "retreat", "price", "rites", "symbol")
_COUNTING_THE_COST = ("sector", *_LINE_MOVED, "comrade-serial", "comrade-name", "memory")
_MOURNING = ("reveal", "hear-memories", "eulogy")


def _while_fighting(war: War) -> None:
    if war.phase == "finished":
        raise BadInput("The war is over. Undo its ending to play on.")


def _join(war: War, name: str) -> Outcome[War]:
    _while_fighting(war)
    if player := seated_as(war.sitting_out, name):
        war = replace(war, sitting_out=tuple(each for each in war.sitting_out if each != player))
    else:
        # Someone who left and comes back takes up their old soldier.
        former = seated_as(tuple(soldier.player for soldier in war.soldiers), name)
        players = with_player(war.players, former or name)
        player = players[-1]
        war = replace(war, players=players, waiting=(*war.waiting, player) if war.turn else ())
    return war, [Keep(cue("joins", player=player), Entry("event", player=player), aloud=True)]


def _leave(war: War, name: str) -> Outcome[War]:
    _while_fighting(war)
    player = find_player(war.players, name)
    players = without_player(war.players, player)
    war = replace(
        war, players=players, sitting_out=tuple(p for p in war.sitting_out if p != player)
    )
    if war.eulogist == player:
        war = replace(war, eulogist=war.other())
    leaves = [Keep(cue("leaves", player=player), Entry("event", player=player), aloud=True)]
    # Once the dice have fallen, the others finish the turn.
    if player != war.active or war.phase not in (*_ENLISTING, *_BEFORE_THE_ROLL, "after-death"):
        return war, leaves
    named = tuple(soldier for soldier in war.soldiers if soldier.nickname)
    return after(leaves, next_turn(replace(war, soldiers=named)))


def _pace(war: War, pace: str) -> Outcome[War]:
    pace = {"shorter": "brief", "longer": "full"}.get(folded(pace), folded(pace))
    if pace not in ("brief", "full"):
        raise BadInput("The pace is brief or full.")
    return go_to(replace(war, brief=pace == "brief"), war.phase), [cue(f"pace {pace}")]


def _choose_symbol(war: War, word: str) -> Outcome[War]:
    """For the place where the line last moved, whether or not it has been marked yet."""
    _while_fighting(war)
    if not word:
        raise BadInput("Say which symbol, such as: mark it with a bell.")
    symbol = symbol_named(clean_name(word))
    if war.phase in _LINE_MOVED:
        chosen = cue("symbol chosen", sector=war.sector, symbol=symbol)
        return replace(war, chosen_symbol=symbol), [chosen]
    if not (bulge := war.last_marked):
        raise BadInput("There is no mark to change. Give a symbol once the line has moved.")
    war = war.with_symbol(bulge.sector, symbol)
    # The map draws the latest mark of each turn, so this one replaces the first.
    entry = Entry("mark", data={**asdict(bulge), "symbol": symbol})
    changed = Keep(cue("symbol changed", sector=bulge.sector, symbol=symbol), entry, aloud=True)
    return war, [changed, front_line(war)]


def _read_memories(war: War, _: str) -> Outcome[War]:
    soldier = war.soldier_of(war.active)
    if soldier is None or not soldier.comrade_names:
        raise BadInput("No comrade of this soldier has fallen.")
    return war, [cue("comrades named", comrades=listed(soldier.comrade_names)), *memories(soldier)]


def _another_eulogy(war: War, name: str) -> Outcome[War]:
    if war.phase not in ("another-eulogy", "after-death"):
        raise BadInput("Ask for another eulogy straight after one has been given.")
    return call_eulogist(war, name and find_player(war.players, name)), []


def _end_the_war(war: War, _: str) -> Outcome[War]:
    _while_fighting(war)
    if war.phase in _MOURNING and not war.ending:
        return replace(war, ending=True), [cue("ending soon")]
    unmarked: list[Effect] = [mark(war, war.chosen_symbol)] if war.phase in _LINE_MOVED else []
    if war.phase in _COUNTING_THE_COST and not war.soldier.alive:
        return after([*unmarked, cue("ending soon")], die(replace(war, ending=True)))
    if war.phase == "reveal":
        raise BadInput("The war ends after this True Name and eulogy. Say skip to pass them.")
    if war.phase in _BEFORE_THE_ROLL:  # A turn that was only announced does not count.
        war = replace(war, turn=war.turn - 1)
    return after(unmarked, finish(war))


MOVES: tuple[Move[War], ...] = (
    Move(
        "map",
        ("show [me] the (map|front)",),
        "Show the front.",
        show_map,
        example="show the map",
        examples=(
            "where is the front line",
            "let me see the map",
            "what does the front look like now",
            "how much ground have we taken",
            "draw the battlefield",
            "which sectors do we hold",
        ),
    ),
    Move(
        "odds",
        (
            "odds",
            "what are (the|my|our) (odds|chances)",
            "[what are (the|my|our)] (odds|chances) (for|with|of|on) {number} (dice|die)",
        ),
        "Give the chances for 1 to 6 dice, or for COUNT.",
        show_odds,
        "[COUNT]",
        "what are the odds",
        examples=(
            "how likely am I to die",
            "what chance do I have of surviving",
            "how risky is this roll",
            "tell me the probabilities",
            "is it safer with fewer dice",
            "how likely are we to win this fight",
        ),
    ),
    Move(
        "symbols",
        ("list the symbols",),
        "Name the symbols that the map can draw.",
        lambda war, _: (war, [cue("symbols", symbols=listed(SYMBOLS))]),
        example="list the symbols",
        examples=(
            "what symbols are there",
            "which marks can the map draw",
            "what can I mark it with",
            "tell me the symbols to choose from",
            "what icons do you have",
        ),
    ),
    Move(
        "symbol",
        ("mark it with [a|an|the] {name}", "change the (symbol|mark) to [a|an|the] {name}"),
        "Choose the symbol where the line last moved.",
        _choose_symbol,
        "WORD",
        "mark it with a bell",
    ),
    Move(
        "memories",
        ("read their stories", "read the memories"),
        "Read what was told of this soldier's fallen comrades.",
        _read_memories,
        example="read their stories",
        examples=(
            "remind me of my fallen comrades",
            "what did we say about the friends I lost",
            "tell me about the comrades who died",
            "let's hear the memories again",
            "who has this soldier lost",
        ),
    ),
    Move(
        "another eulogy",
        ("another eulogy [(from|by) {player}]", "{player} (speaks|will speak) too"),
        "Let one more player speak for the soldier who has just died.",
        _another_eulogy,
        "[NAME]",
        "another eulogy",
        examples=(
            "someone else wants to speak for the dead",
            "I'd like to give a eulogy too",
            "can I say a few words for them as well",
            "we have one more tribute",
            "let another player pay their respects",
        ),
    ),
    Move(
        "pace",
        (
            "{pace} [pace]",
            "(a|the) {pace} pace",
            "pace {pace}",
            "(use|set|switch to|change to) [a|the] {pace} pace",
            "[have] [the] {pace} turns",
        ),
        "Ask two story questions a turn, or all six.",
        _pace,
        "brief|full",
        "brief pace",
    ),
    join_move(_join),
    leave_move(_leave),
    Move("end the war", (), "Finish the campaign.", _end_the_war, example="end the war"),
)
