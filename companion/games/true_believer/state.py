"""A war, as it stands between two answers."""

from dataclasses import dataclass, replace

ZERO_IS_LOW = "zero-is-low"
CROSSED_DIGITS_COUNT = "crossed-digits-count"
ONE_LOSS_PER_ROLL = "one-loss-per-roll"
HOUSE_RULES = (ZERO_IS_LOW, CROSSED_DIGITS_COUNT, ONE_LOSS_PER_ROLL)

SECTORS = 9


def printed(serial: tuple[int, ...]) -> str:
    """A Serial Number as it is written, with ten as 0."""
    return "".join(str(digit % 10) for digit in serial)


@dataclass(frozen=True)
class Comrade:
    key: str
    serial: tuple[int, ...]
    nickname: str = ""


@dataclass(frozen=True)
class Soldier:
    key: str
    player: str
    serial: tuple[int, ...]
    crossed: tuple[int, ...] = ()  # places in the Serial Number
    nickname: str = ""
    true_name: str = ""  # empty while it is kept on paper
    comrades: tuple[Comrade, ...] = ()

    @property
    def digits(self) -> tuple[int, ...]:
        return tuple(digit for place, digit in enumerate(self.serial) if place not in self.crossed)

    @property
    def alive(self) -> bool:
        return bool(self.digits)

    @property
    def comrade_names(self) -> tuple[str, ...]:
        return tuple(comrade.nickname for comrade in self.comrades if comrade.nickname)

    @property
    def comrades_owed(self) -> int:
        """Every Digit but the last takes a comrade."""
        return min(len(self.crossed), len(self.serial) - 1) - len(self.comrades)


@dataclass(frozen=True)
class War:
    players: tuple[str, ...]  # those at the table, in turn order
    rules: tuple[str, ...]
    phase: str = "serial"  # the open question
    active: str = ""  # whose soldier it is about
    soldiers: tuple[Soldier, ...] = ()  # each player's latest
    sitting_out: tuple[str, ...] = ()
    front: tuple[int, ...] = (0,) * SECTORS
    symbols: tuple[str, ...] = ("",) * SECTORS
    brief: bool = False
    turn: int = 0
    waiting: tuple[str, ...] = ()  # those still to play in this round
    people: int = 0  # how many have been given a Serial Number
    ending: bool = False  # the war ends once the dead are honoured
    # This turn so far:
    dice_count: int = 1
    success: bool = False
    sector: int = 5
    suggested_symbol: str = ""
    eulogist: str = ""
    eulogists: tuple[str, ...] = ()

    @property
    def soldier(self) -> Soldier:
        return next(soldier for soldier in self.soldiers if soldier.player == self.active)

    @property
    def solo(self) -> bool:
        return len(self.players) == 1

    @property
    def faces(self) -> range:
        return range(10) if ZERO_IS_LOW in self.rules else range(1, 11)

    @property
    def teller(self) -> str:
        """Who tells the player's parts: the next seat, if they left in the middle of a turn."""
        return self.active if self.active in self.players else self.players[0]

    def soldier_of(self, player: str) -> Soldier | None:
        return next((soldier for soldier in self.soldiers if soldier.player == player), None)

    def other(self, offset: int = 0) -> str:
        """Who answers for the table. It goes round, so that everyone is asked."""
        if self.solo:
            return self.players[0]
        seat = self.players.index(self.teller)
        others = self.players[seat + 1 :] + self.players[:seat]
        return others[(self.turn + offset) % len(others)]

    def with_soldier(self, soldier: Soldier) -> "War":
        latest = {each.player: each for each in (*self.soldiers, soldier)}
        return replace(self, soldiers=tuple(latest.values()))
