"""The pieces that the rules tell the story with."""

from companion.games.break_game.state import Ordeal
from companion.games.entry import Entry, Kind
from companion.games.protocol import Keep, cue
from companion.text import listed


def faces_of(answer: str) -> tuple[int, ...]:
    return tuple(int(face) for face in answer.split())


def told(ordeal: Ordeal, key: str, kind: Kind = "narration", /, **slots: object) -> Keep:
    """A passage that is read aloud and kept. It may speak of the current squadmate."""
    mate = ordeal.mate.slots if ordeal.current < len(ordeal.squad) else {}
    return Keep(cue(key, **mate, **slots), Entry(kind, player=ordeal.player), aloud=True)


def rolled(ordeal: Ordeal, answer: str, key: str = "rolled", **slots: object) -> Keep:
    faces = faces_of(answer)
    entry = Entry("roll", player=ordeal.player, faces=faces, data={"bare": key == "rolled"})
    return Keep(cue(key, faces=listed(faces), **slots), entry, aloud=True)


def check(ordeal: Ordeal, answer: str, stat: str, modifier: int, need: int) -> tuple[bool, Keep]:
    """2d6 plus a stat and a modifier, against a target."""
    bonus: int = getattr(ordeal, stat)
    total = sum(faces_of(answer)) + bonus + modifier
    extra = f", {'plus' if modifier > 0 else 'minus'} {abs(modifier)}" if modifier else ""
    slots = {"stat": stat, "bonus": bonus, "extra": extra, "total": total, "need": need}
    return total >= need, rolled(ordeal, answer, "checked", **slots)


def death_of_mate(ordeal: Ordeal) -> Keep:
    mate = ordeal.mate
    words = cue("dead", relationship=cue(f"relationship {mate.relationship}"), **mate.slots)
    return Keep(words, Entry("death", player=ordeal.player, about=mate.name, person=mate.key), True)
