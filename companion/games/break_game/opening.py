"""Set-up: the stats, the place and the squad."""

from dataclasses import replace

from companion.games.break_game.state import ARMOUR, MASK, Ordeal, Squadmate
from companion.games.break_game.telling import faces_of, rolled, told
from companion.games.protocol import Outcome, cue


def stats(ordeal: Ordeal, answer: str) -> Outcome[Ordeal]:
    firearms, nerves, hope = (1 if face % 2 else 2 for face in faces_of(answer))
    ordeal = replace(ordeal, firearms=firearms, nerves=nerves, hope=hope, phase="boost")
    words = rolled(ordeal, answer, "stats rolled", firearms=firearms, nerves=nerves, hope=hope)
    return ordeal, [told(ordeal, "opening"), words]


def boost(ordeal: Ordeal, stat: str) -> Outcome[Ordeal]:
    value = getattr(ordeal, stat) + 1
    ordeal = replace(ordeal, phase="place", **{stat: value})
    return ordeal, [told(ordeal, "boosted", "roll", stat=stat, value=value)]


def place(ordeal: Ordeal, answer: str) -> Outcome[Ordeal]:
    ordeal = replace(ordeal, place=int(answer), phase="squadmate")
    return ordeal, [rolled(ordeal, answer), told(ordeal, f"place {answer}")]


def squadmate(ordeal: Ordeal, answer: str) -> Outcome[Ordeal]:
    who, stance, wearing, wanted = faces_of(answer)
    taken = {mate.relationship for mate in ordeal.squad}
    relationship = next(n for n in (*range(wanted, 7), *range(wanted, 0, -1)) if n not in taken)
    mate = Squadmate(who, stance, wearing, relationship)
    mate = replace(mate, dehumanized=wearing == MASK, modifier=-1 if wearing == ARMOUR else 0)
    ordeal = replace(ordeal.with_mate(mate), phase="name")
    portrait = told(
        ordeal,
        "squadmate",
        position=cue(f"position {ordeal.current + 1}"),
        relationship=cue(f"relationship {relationship}"),
        who=cue(f"who {who}"),
        wearing=cue(f"wearing {wearing}", **mate.slots),
        stance=cue(f"stance {stance}", **mate.slots),
    )
    return ordeal, [rolled(ordeal, answer), portrait]
