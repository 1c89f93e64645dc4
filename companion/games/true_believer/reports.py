"""How a war looks from outside: the Soldier Record, the map, the odds and the JSON state."""

from fractions import Fraction
from typing import Any

from companion.errors import BadInput
from companion.games.figures import Chart, Sheet
from companion.games.protocol import Effect, Outcome, cue
from companion.games.true_believer.action import odds
from companion.games.true_believer.questions import MOST_DICE
from companion.games.true_believer.state import Soldier, War, printed
from companion.text import counted, listed


def soldier_record(soldier: Soldier) -> Sheet:
    boxes = [
        (digit, place in soldier.crossed) for place, digit in enumerate(printed(soldier.serial))
    ]
    lines = [("Player", soldier.player)]
    for comrade in soldier.comrades:
        lines.append(("Fallen", f"{printed(comrade.serial)} {comrade.nickname}"))
    return Sheet(f"Soldier Record: {soldier.nickname or 'a recruit'}", tuple(boxes), tuple(lines))


def front_line(war: War) -> Chart:
    return Chart("The front", war.front, war.symbols, above="The Enemy", below="Our side")


def status(war: War) -> list[Effect]:
    effects: list[Effect] = []
    for soldier in war.soldiers:
        key = "status alive" if soldier.alive else "status dead"
        name = soldier.nickname or "a recruit"
        words = cue(key, player=soldier.player, nickname=name, digits=listed(soldier.digits))
        effects += [soldier_record(soldier), words]
    if war.rules:
        effects.append(cue("status rules", rules=listed(war.rules)))
    return [*effects, *_front_in_words(war)]


def show_map(war: War, _: str) -> Outcome[War]:
    return war, [front_line(war), *_front_in_words(war)]


def _front_in_words(war: War) -> list[Effect]:
    moved = [
        f"{counted(abs(height), 'step')} {'forward' if height > 0 else 'back'} in sector {sector}"
        for sector, height in enumerate(war.front, 1)
        if height
    ]
    return [cue("front moved", sectors=listed(moved)) if moved else cue("front straight")]


def show_odds(war: War, dice: str) -> Outcome[War]:
    soldier = war.soldier_of(war.active)
    if soldier is None or not soldier.alive:
        raise BadInput("Odds need a living soldier. Ask again when one has the turn.")
    if dice and dice not in map(str, range(1, MOST_DICE + 1)):
        raise BadInput(f"Ask for the odds of 1 to {MOST_DICE} dice, such as: odds 3.")
    effects: list[Effect] = [cue("odds", digits=listed(soldier.digits))]
    for count in [int(dice)] if dice else range(1, 7):
        chances = {name: percent(value) for name, value in vars(odds(war, soldier, count)).items()}
        effects.append(cue("odds row", dice=counted(count, "die", "dice"), **chances))
    return war, effects


def percent(chance: Fraction) -> str:
    """To a tenth, but nothing possible is called impossible, and nothing doubtful certain."""
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    return f"{float(round(chance * 100, 1)):g}%"


def view(war: War) -> dict[str, Any]:
    soldiers = [
        {
            "player": soldier.player,
            "nickname": soldier.nickname or None,
            "serial": printed(soldier.serial),
            "digits": list(soldier.digits),
            "alive": soldier.alive,
            "comrades": list(soldier.comrade_names),
        }
        for soldier in war.soldiers
    ]
    return {"soldiers": soldiers, "front": list(war.front), "turn": war.turn}


def names(war: War) -> tuple[str, ...]:
    everyone = (name for each in war.soldiers for name in (each.nickname, *each.comrade_names))
    revealed = [war.soldier.true_name] if war.phase == "eulogy" else []
    return tuple(name for name in (*everyone, *revealed) if name)
