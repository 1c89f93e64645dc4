"""A game of Break, as it stands between two answers. Each number is a row of a d6 table."""

from dataclasses import dataclass, replace

SQUAD_SIZE = 3
SEEKING_COMFORT = 6  # a stance
ARMOUR, MASK = 5, 6  # what they wear

_PRONOUNS = {"them": ("him", "her", "them"), "their": ("his", "her", "their")}


@dataclass(frozen=True)
class Squadmate:
    who: int
    stance: int
    wearing: int
    relationship: int
    name: str = ""
    dehumanized: bool = False
    modifier: int = 0  # to the shot

    @property
    def key(self) -> str:
        return f"squadmate-{self.relationship}"

    @property
    def slots(self) -> dict[str, str]:
        form = 0 if self.who <= 3 else 1 if self.who <= 5 else 2
        return {"name": self.name, **{slot: forms[form] for slot, forms in _PRONOUNS.items()}}


@dataclass(frozen=True)
class Ordeal:
    player: str
    phase: str = "stats"  # the open question
    firearms: int = 0
    nerves: int = 0
    hope: int = 0
    breaks: int = 0
    place: int | None = None
    squad: tuple[Squadmate, ...] = ()
    current: int = 0  # the squadmate whom the question is about
    begun: bool = False  # she has given the first order
    shot_in_the_foot: bool = False
    ending: str | None = None

    @property
    def mate(self) -> Squadmate:
        return self.squad[self.current]

    @property
    def neighbour(self) -> Squadmate | None:
        """The living one to the left, else to the right."""
        if self.current > 0 and not self.begun:
            return self.squad[self.current - 1]
        return self.squad[self.current + 1] if self.current + 1 < SQUAD_SIZE else None

    def with_mate(self, mate: Squadmate) -> "Ordeal":
        squad = (*self.squad[: self.current], mate, *self.squad[self.current + 1 :])
        return replace(self, squad=squad)
