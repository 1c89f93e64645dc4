"""A ruleset's moves. Each is a command of its own, and none of their prose is ever applied."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from companion import dice
from companion.dice.rolling import ACTION_VERDICTS, BEST_SCORE, action_verdict
from companion.dice.wording import outcome, said
from companion.errors import BadInput
from companion.games.board import Board, Counter
from companion.games.entry import Entry
from companion.games.hero import Hero, Rolled, momentum_reset
from companion.games.protocol import Prompt
from companion.games.rulebook import ASSETS, MOMENTUM, Move, Rulebook, Way
from companion.phrases import Command, Phrase
from companion.phrases.named_numbers import adds_in
from companion.phrases.words import words
from companion.session.commands import assets, counters, tracks
from companion.session.commands.family import Family
from companion.session.rows import Row
from companion.session.session import Session
from companion.session.step import ROLL_FOR_ME, CommandStep
from companion.text import listed

family = Family("With a ruleset")
_D6, _D10 = dice.Die("d6", range(1, 7)), dice.Die("d10", range(1, 11))
_AS_SAID = {"your": "(your|my|our)", "a": "[a]", "an": "[an]", "fulfill": "(fulfill|fulfil)"}
_MOST_WORDS_VARIED = 6


def rows_for(rulebook: Rulebook, common: Mapping[str, Row]) -> dict[str, Row]:
    """In these games, to take one momentum is to gain it."""
    add, take = common["add"].phrase, common["take"].phrase
    add = replace(add, templates=(*add.templates, "take {number} {counter}"))
    add = replace(add, also=(*add.also, "[i|we] take {number} [more] {counter}"))
    take = replace(take, also=tuple(each for each in take.also if each != counters.BARE_TAKE))
    rows = {
        **common,
        **{each.name: replace(common[each.name], phrase=each) for each in (add, take)},
    }
    rows |= {row.phrase.name: row for row in (*family.rows, *assets.family.rows)}
    for move in rulebook.moves:
        name = " ".join(words(move.name))
        name = f"{name} move" if name in rows else name
        run, applies = partial(_make, move), partial(_can_be_made, move)
        rows.setdefault(name, Row(_phrase(name, move), "Moves", run, True, applies=applies))
    return rows


def _phrase(name: str, move: Move) -> Phrase:
    own = words(move.name)
    varied = (_AS_SAID.get(word, word) for word in own[1:_MOST_WORDS_VARIED])
    said = " ".join([_AS_SAID["fulfill"] if own[0] == "fulfill" else own[0], *varied])
    said = " ".join([said, *own[_MOST_WORDS_VARIED:]])
    rest, takes = {
        "action_roll": ("[{adds}]", "[+STAT] [+N]"),
        "progress_roll": ("[[(on|with|against|for|to) [the|my]] {track}]", "[TRACK]"),
        "special_track": ("[{adds}]", "[+TRACK]"),
        "no_roll": ("", ""),
    }[move.roll]
    template = f"[i] {said} {rest}"
    # Most characters never have an asset's move, so it is no rival to the rest in the grammar.
    templates, also = ((), [template]) if move.asset else ((template,), [])
    also.append(f"we {said} {rest}")
    if own[2:]:  # "My companion endures harm", which the wake word would otherwise swallow.
        also.append(f"my {own[0]} {own[1]}s {' '.join(own[2:])} {rest}")
    return Phrase(
        name, templates, f"Make the move {move.name}.", takes, " ".join(own), also=(*also,)
    )


def _can_be_made(move: Move, session: Session, _: Command) -> bool:
    return not move.asset or move.asset in session.campaign.position.board.lists.get(ASSETS, ())


def _make(move: Move, step: CommandStep, command: Command) -> None:
    if not step.game_prompt.takes_commands:
        raise BadInput("The character comes first. Answer, or say skip.")
    step.label = move.name
    if move.roll == "no_roll":
        step.keep(Entry("roll", f"{move.name}.", player=step.player))
        step.say(f"{move.name}. {move.text}")
    elif move.roll == "action_roll":
        _action_roll(move, step, command.argument)
    else:
        _progress_roll(move, step, command.argument)


def _action_roll(move: Move, step: CommandStep, given: str) -> None:
    way, adds = _way_and_adds(move, step, given)
    die, *challenge = faces = _throw(step, [_D6, _D10, _D10], "the d6, and then both d10s")
    stat, momentum = _value(way, step.board), _momentum(step.board)
    is_cancelled = momentum == -die
    total = (0 if is_cancelled else die) + stat + adds
    score = min(total, BEST_SCORE)
    working = f"{die}, cancelled by momentum" if is_cancelled else str(die)
    working += "".join(f", {'minus' if n < 0 else 'plus'} {abs(n)}" for n in (stat, adds) if n)
    working += f". Score {said(score)}{', the most there is' if total > score else ''}"
    _resolve(step, move, f"{move.name} with {way.name}: {working}", score, faces)
    step.update(state=replace(step.position.state, burnable_at=step.position.game_question))
    if _beaten(momentum, challenge) > _beaten(score, challenge):
        better = action_verdict(momentum, challenge)
        step.say(f"You could burn momentum, at {momentum}, for a {better}.")


def _way_and_adds(move: Move, step: CommandStep, given: str) -> tuple[Way, int]:
    """Any counter will serve as the stat, since an asset may allow it."""
    ways = _ways(move, step.board)
    names = [*(each.name for each in step.board.counters), *(way.name for way in ways)]
    terms = adds_in(given, names) if given else ""
    if terms is None:
        example = f"{move.name} +{ways[0].counters[0] if ways else 'STAT'} +1".lower()
        raise BadInput(f"Give a stat and any adds, such as: {example}.")
    named, adds = None, 0
    for sign, term in re.findall(r"([-+])(.+?)(?= [-+]|$)", terms):
        way = next((each for each in ways if each.name == term), Way((term,)))
        if named is None and sign == "+" and not term.isdecimal():
            named = way
        else:
            value = int(term) if term.isdecimal() else _value(way, step.board)
            adds += value if sign == "+" else -value
    return named or _ask_way(move, step, ways), adds


def _ways(move: Move, board: Board) -> list[Way]:
    """Without the meters of assets that the character lacks."""
    ways = (
        way
        if way.value is not None
        else replace(way, counters=(*filter(board.counter, way.counters),))
        for way in move.ways
    )
    return list({way.name: way for way in ways if way.counters}.values())


def _ask_way(move: Move, step: CommandStep, ways: Sequence[Way]) -> Way:
    ways = ways or [Way((each,)) for each in assets.rulebook_of(step).stats]
    if not ways:
        raise BadInput(f"Name a counter to roll with, such as: {move.name.lower()} +nerve.")
    if len(ways) == 1:
        return ways[0]
    choices = {way.name: (way.name.split()[1],) if way.counters[1:] else () for way in ways}
    question = f"{move.name} with {listed(choices, 'or')}?"
    answer = step.ask(Prompt("stat", "choose", question, choices=choices, default=ways[0].name))
    return next(way for way in ways if way.name == answer)


def _value(way: Way, board: Board) -> int:
    if way.value is not None:
        return way.value
    values = [counter.value for counter in map(board.counter, way.counters) if counter]
    return min(values) if way.method == "lowest" else max(values)


def _progress_roll(move: Move, step: CommandStep, given: str) -> None:
    track = tracks.which(step, _tracks(move, step.board, given.lstrip("+")))
    faces = _throw(step, [_D10, _D10], "both d10s")
    lead = f"{move.name}, {track.name}: progress {track.value}"
    _resolve(step, move, lead, track.value, faces, track.name)
    if not track.is_lasting:
        step.say(f'When it is over, say "finish {track.name}", or give it up.')


def _tracks(move: Move, board: Board, given: str) -> list[Counter]:
    if given:
        found = tracks.matching(board, given)
    elif move.roll == "special_track":
        found = [each for way in move.ways for each in map(board.counter, way.counters) if each]
    else:
        found = [each for each in tracks.under_way(board) if each.ticks_per_mark]
    if not found:
        advice = 'Start one like this: "start a dangerous track called the crossing".'
        raise BadInput(f"There is no {'such ' if given else ''}track to roll against. {advice}")
    return found


def _throw(step: CommandStep, thrown: Sequence[dice.Die], order: str) -> list[int]:
    """Players with dice of their own give all the faces at once."""
    answer = ROLL_FOR_ME
    if step.position.physical_dice:
        spans = tuple((die.faces[0], die.faces[-1]) for die in thrown)
        name = "1d6+2d10" if _D6 in thrown else "2d10"
        question = f"Roll, and give me {order}."
        answer = step.ask(
            Prompt("faces", "roll", question, None, span=(1, 10), dice=name, mixed_dice=spans)
        )
    if answer == ROLL_FOR_ME:
        return [face for die in thrown for face in step.throw_unseen(1, die)]
    faces = list(map(int, answer.split()))
    if faces[0] not in thrown[0].faces:
        raise BadInput(f"A d6 has no {faces[0]}. Give me {order}.")
    return faces


def _resolve(
    step: CommandStep, move: Move, lead: str, score: int, faces: Sequence[int], track: str = ""
) -> None:
    challenge = tuple(faces[-2:])
    verdict = action_verdict(score, challenge)
    rolled = Rolled(move.name, score, challenge, verdict, challenge[0] == challenge[1])
    step.update(state=replace(step.position.state, roll=rolled, burnable_at=0))
    text = f"{lead}, against {listed(challenge)}. {outcome(verdict, challenge)}"
    entry = Entry("roll", text, player=step.player, faces=tuple(faces), data={"score": score})
    step.announce(replace(entry, names=(track,) if track else ()))
    step.say(move.outcomes[verdict])


def _momentum(board: Board) -> int:
    return counter.value if (counter := board.counter(MOMENTUM)) else 0


def _beaten(score: int, challenge: Sequence[int]) -> int:
    return ACTION_VERDICTS.index(action_verdict(score, challenge))


@family.step(
    "burn momentum",
    "[i] burn [my|the] momentum",
    also=("[i|we] burn (it|that|our momentum)",),
    like="""Spend my momentum on that roll. Use my momentum instead.""",
)
def burn(step: CommandStep, _: Command) -> None:
    """Straight after an action roll, use momentum as its score, and reset it."""
    hero: Hero = step.position.state
    rulebook, momentum = assets.rulebook_of(step), _momentum(step.board)
    is_last = any("score" in each.data for each in step.log.entries.last(["roll"]))
    if not (hero.roll and is_last and hero.burnable_at == step.position.game_question):
        raise BadInput("Momentum can be burned only straight after an action roll.")
    if _beaten(momentum, hero.roll.challenge) <= _beaten(hero.roll.score, hero.roll.challenge):
        raise BadInput(f"Momentum of {said(momentum)} would not improve that roll, so you keep it.")
    move = next(each for each in rulebook.moves if each.name == hero.roll.move)
    lead = f"{move.name}, burning momentum: score {momentum}"
    _resolve(step, move, lead, momentum, hero.roll.challenge)
    counters.keep(step, Counter(MOMENTUM, momentum_reset(rulebook, step.board)))
    step.label = "the burning of momentum"
