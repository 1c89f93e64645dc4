"""What each answer does, in the rulebook's order."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace

from companion.games.entry import Entry, Kind
from companion.games.protocol import Effect, Keep, Outcome, Recall, after, cue
from companion.games.true_believer.action import act
from companion.games.true_believer.reports import front_line, soldier_record
from companion.games.true_believer.state import Comrade, Soldier, War, printed
from companion.games.true_believer.symbols import suggest_symbol, symbol_named
from companion.text import counted, folded, listed

_SIDES = {"left": 2, "centre": 5, "right": 8}
_NEXT_STORY = {
    "scene": "details",
    "details": "deed",
    "deed": "dice-count",
    "advance": "prize",
    "prize": "found",
    "retreat": "price",
    "price": "rites",
}
_FULL_PACE_ONLY = ("scene", "details", "advance", "prize", "retreat", "price")


def start(players: tuple[str, ...], rules: tuple[str, ...]) -> Outcome[War]:
    opening = [cue("credit"), cue("content note"), cue("opening")]
    return after(opening, next_turn(War(players, rules)))


def step(war: War, answer: str) -> Outcome[War]:
    return _STEPS.get(war.phase, _story)(war, answer)


def go_to(war: War, phase: str) -> War:
    """At the brief pace, this passes over the stories that only the full pace asks for."""
    while war.brief and phase in _FULL_PACE_ONLY:
        phase = _NEXT_STORY[phase]
    return replace(war, phase=phase)


def _about(war: War, kind: Kind, person: Soldier | Comrade, **data: object) -> Entry:
    return Entry(kind, player=war.active, about=person.nickname, person=person.key, data=data)


def _faces(answer: str) -> tuple[int, ...]:
    return tuple(int(face) for face in answer.split())


def next_turn(war: War) -> Outcome[War]:
    """Enlist whoever has no soldier, then give the turn to the next who has one."""
    if war.ending:
        return finish(war)
    fighting = [player for player in war.players if player not in war.sitting_out]
    for player in fighting:
        soldier = war.soldier_of(player)
        if soldier is None or not soldier.alive:
            return replace(war, active=player, phase="serial"), []
    if not fighting:
        return finish(war)
    active, *waiting = [player for player in war.waiting if player in fighting] or fighting
    war = replace(war, active=active, waiting=tuple(waiting), turn=war.turn + 1)
    war = go_to(replace(war, suggested_symbol="", chosen_symbol="", eulogists=()), "scene")
    title = cue("turn", turn=war.turn, nickname=war.soldier.nickname)
    offer = [cue("pace offered")] if war.turn == 2 and not war.brief else []
    return war, [*offer, Keep(title, _about(war, "heading", war.soldier), aloud=True)]


def finish(war: War) -> Outcome[War]:
    ground = sum(war.front)
    result = "ground won" if ground > 0 else "ground lost" if ground < 0 else "ground even"
    words = cue(
        "war ends",
        turns=counted(war.turn, "turn"),
        ground=cue(result, steps=counted(abs(ground), "step")),
    )
    effects: list[Effect] = [front_line(war), Keep(words, Entry("event"), aloud=True)]
    return replace(war, phase="finished"), effects


# Enlisting


def _serial(war: War, answer: str) -> Outcome[War]:
    soldier = Soldier(f"soldier-{war.people + 1}", war.active, _faces(answer))
    war = replace(war.with_soldier(soldier), people=war.people + 1, phase="nickname")
    issued = cue("serial issued", player=war.active, serial=printed(soldier.serial))
    return war, [issued, cue("zero is ten")] if 10 in soldier.serial else [issued]


def _nickname(war: War, nickname: str) -> Outcome[War]:
    soldier = replace(war.soldier, nickname=nickname)
    slots = {"nickname": nickname, "serial": printed(soldier.serial), "player": war.active}
    arrival = replace(_about(war, "arrival", soldier, serial=slots["serial"]), faces=soldier.serial)
    war = replace(war.with_soldier(soldier), phase="true-name")
    return war, [cue("nicknamed", **slots), Keep(cue("record enlisted", **slots), arrival)]


def _true_name(war: War, answer: str) -> Outcome[War]:
    true_name = "" if answer == "on paper" else answer
    war = war.with_soldier(replace(war.soldier, true_name=true_name))
    kept = cue("true name kept" if true_name else "true name on paper")
    return after([kept, soldier_record(war.soldier)], next_turn(war))


# A turn


def _story(war: War, story: str) -> Outcome[War]:
    if war.phase not in ("scene", "details", "deed"):
        war = replace(war, suggested_symbol=suggest_symbol(story) or war.suggested_symbol)
    if war.phase in _NEXT_STORY:
        return go_to(war, _NEXT_STORY[war.phase]), []
    usual = "flag" if war.success else "candle"
    return _symbol(war, war.chosen_symbol or war.suggested_symbol or usual)


def _dice_count(war: War, answer: str) -> Outcome[War]:
    return replace(war, dice_count=int(answer), phase="action"), []


def _action(war: War, answer: str) -> Outcome[War]:
    faces, before = _faces(answer), war.soldier
    success, soldier = act(before, faces, war.rules)
    lost = [soldier.serial[place] for place in soldier.crossed[len(before.crossed) :]]
    slots = {"faces": listed(faces), "nickname": soldier.nickname, "lost": listed(lost)}
    result = "success" if success else "failure"
    cost = cue("record digits lost" if lost else "record no digit lost", **slots)
    roll = replace(_about(war, "roll", soldier, success=success, crossed=lost), faces=faces)
    effects: list[Effect] = [
        cue(result, **slots),
        Keep(cue("record roll", result=result, cost=cost, **slots), roll),
    ]
    if lost:
        count = len(soldier.digits)
        slots |= {"count": str(count), "left": counted(count, "Digit")}
        key = "digit lost" if len(lost) == 1 else "digits lost"
        effects.append(cue(key if soldier.alive else "last digit lost", **slots))
        effects.append(soldier_record(soldier))
    return replace(war.with_soldier(soldier), success=success, phase="sector"), effects


def _sector(war: War, answer: str) -> Outcome[War]:
    sector = _SIDES.get(answer) or int(answer)
    front = list(war.front)
    front[sector - 1] += 1 if war.success else -1
    war = replace(war, sector=sector, front=tuple(front))
    moved = cue("line forward" if war.success else "line back", sector=sector)
    return go_to(war, "advance" if war.success else "retreat"), [moved]


def _symbol(war: War, answer: str) -> Outcome[War]:
    symbol = symbol_named(answer)
    war = replace(war.with_symbol(war.sector, symbol), last_marked=war.bulge)
    drawn: list[Effect] = [cue("symbol drawn", symbol=symbol), front_line(war), mark(war, symbol)]
    return after(drawn, _count_the_cost(war))


def mark(war: War, symbol: str) -> Keep:
    moved = cue("record forward" if war.success else "record back", sector=war.sector)
    entry = _about(war, "mark", war.soldier, symbol=symbol, **asdict(war.bulge))
    return Keep(cue("record mark", moved=moved, symbol=symbol) if symbol else moved, entry)


# Fallen comrades


def _count_the_cost(war: War) -> Outcome[War]:
    """After the mark: each comrade who falls, and then the soldier's death or the next turn."""
    if war.soldier.comrades_owed:
        falls = cue("comrade falls", nickname=war.soldier.nickname)
        return replace(war, phase="comrade-serial"), [falls]
    return next_turn(war) if war.soldier.alive else die(war)


def _comrade_serial(war: War, answer: str) -> Outcome[War]:
    comrade = Comrade(f"comrade-{war.people + 1}", _faces(answer))
    war = war.with_soldier(replace(war.soldier, comrades=(*war.soldier.comrades, comrade)))
    return replace(war, people=war.people + 1, phase="comrade-name"), []


def _comrade_name(war: War, nickname: str) -> Outcome[War]:
    soldier = war.soldier
    comrade = replace(soldier.comrades[-1], nickname=nickname)
    war = war.with_soldier(replace(soldier, comrades=(*soldier.comrades[:-1], comrade)))
    serial = printed(comrade.serial)
    words = cue("record comrade", comrade=nickname, serial=serial, nickname=soldier.nickname)
    death = _about(war, "death", comrade, serial=serial, comrade_of=soldier.key)
    kept = Keep(words, replace(death, faces=comrade.serial))
    return replace(war, phase="memory"), [cue("comrade nicknamed", comrade=nickname), kept]


# Death


def die(war: War) -> Outcome[War]:
    dies = cue("dies solo" if war.solo else "dies", nickname=war.soldier.nickname)
    if not war.soldier.true_name:
        return replace(war, phase="reveal"), [dies]
    return after([dies], _reveal(war, war.soldier.true_name))


def _reveal(war: War, true_name: str) -> Outcome[War]:
    soldier = replace(war.soldier, true_name=true_name)
    serial = printed(soldier.serial)
    key = "death" if true_name else "death unnamed"
    words = cue(key, nickname=soldier.nickname, name=true_name, serial=serial)
    death = _about(war, "death", soldier, serial=serial, true_name=true_name)
    death = replace(death, reveals_secret=bool(true_name))
    effects: list[Effect] = [Keep(words, death, aloud=True)]
    war = replace(war.with_soldier(soldier), eulogist=war.other(), phase="eulogy")
    if comrades := soldier.comrade_names:
        effects.append(cue("comrades read", comrades=listed(comrades)))
    return war, [*effects, cue("eulogy due")]


def memories(soldier: Soldier) -> list[Effect]:
    return [Recall(comrade.key) for comrade in soldier.comrades]


def _hear_memories(war: War, answer: str) -> Outcome[War]:
    recalled = memories(war.soldier) if answer == "yes" else []
    return replace(war, phase="eulogy"), [*recalled, cue("eulogy due")]


def _eulogy(war: War, eulogy: str) -> Outcome[War]:
    effects: list[Effect] = []
    if eulogy:
        remembered = [name for name in war.soldier.comrade_names if _mentions(eulogy, name)]
        key = "spoke and remembered" if remembered else "spoke"
        name = war.soldier.true_name or war.soldier.nickname
        words = cue(key, speaker=war.eulogist, name=name, comrades=listed(remembered))
        entry = _about(war, "event", war.soldier, remembered=remembered)
        effects.append(Keep(words, replace(entry, speaker=war.eulogist), aloud=True))
    war = replace(war, eulogists=(*war.eulogists, war.eulogist))
    if not war.solo and not _has_a_choice(war):
        # Play would move on at once, and leave no moment to ask for another eulogy.
        return replace(war, phase="another-eulogy"), effects
    if set(war.players) - {war.active, *war.eulogists}:
        effects.append(cue("eulogy offered"))
    return after(effects, _lay_to_rest(war))


def _mentions(story: str, name: str) -> bool:
    words = re.findall(r"\w+", folded(name))
    pattern = r"\W*".join(map(re.escape, words))
    return bool(words) and re.search(rf"(?<!\w){pattern}(?!\w)", folded(story)) is not None


def _another_eulogy(war: War, answer: str) -> Outcome[War]:
    if answer == "no":
        return _lay_to_rest(war)
    return call_eulogist(war, "" if answer == "yes" else answer), []


def call_eulogist(war: War, player: str) -> War:
    """With no player named, it is the next who has not spoken."""
    others = (war.other(offset) for offset in range(len(war.players)))
    silent = next((other for other in others if other not in war.eulogists), war.teller)
    return replace(war, eulogist=player or silent, phase="eulogy")


def _has_a_choice(war: War) -> bool:
    """Whether the dead soldier's player is to be asked to enlist or sit out."""
    return war.active in war.players and not war.ending


def _lay_to_rest(war: War) -> Outcome[War]:
    return (replace(war, phase="after-death"), []) if _has_a_choice(war) else next_turn(war)


def _after_death(war: War, answer: str) -> Outcome[War]:
    if answer == "enlist":
        return next_turn(war)
    war, effects = next_turn(replace(war, sitting_out=(*war.sitting_out, war.active)))
    told = [] if war.phase == "finished" else [cue("sits out", player=war.sitting_out[-1])]
    return after(told, (war, effects))


_STEPS: dict[str, Callable[[War, str], Outcome[War]]] = {
    "serial": _serial,
    "nickname": _nickname,
    "true-name": _true_name,
    "dice-count": _dice_count,
    "action": _action,
    "sector": _sector,
    "comrade-serial": _comrade_serial,
    "comrade-name": _comrade_name,
    "memory": lambda war, story: _count_the_cost(war),
    "reveal": _reveal,
    "eulogy": _eulogy,
    "another-eulogy": _another_eulogy,
    "after-death": _after_death,
    # Only a campaign saved in format 1 can stand at these.
    "symbol": _symbol,
    "hear-memories": _hear_memories,
}
