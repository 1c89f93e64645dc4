"""The question that each phase of Break asks."""

from companion.games.break_game.state import Ordeal
from companion.games.entry import Entry
from companion.games.protocol import Prompt, cue

_DICE = {"stats": 3, "squadmate": 4, "nerve": 2, "nausea": 2, "shot": 2, "second-shot": 2}
_ONE_DIE = (
    "place",
    "interlude",
    "desecration",
    "resisting",
    "aim",
    "stance",
    "wound",
    "after",
    "miss",
)
_TOPICS = {
    "comfort": "Comfort",
    "looks": "At that instant",
    "her-gun": "The gun at your head",
    "closing": "At the end",
}
_CHOICES: dict[str, dict[str, tuple[str, ...]]] = {
    "captor": {
        "she": ("her", "she her", "a woman", "woman", "female"),
        "he": ("him", "he him", "a man", "man", "male"),
        "they": ("them", "they them", "non binary", "gender neutral"),
    },
    "boost": {
        "firearms": ("raise firearms", "firearm", "guns", "shooting"),
        "nerves": ("raise nerves", "nerve", "courage"),
        "hope": ("raise hope",),
    },
    "resist": {
        "resist": ("i resist", "i refuse", "refuse", "disobey", "fight back", "i won't do it"),
        "obey": ("i obey", "comply", "give in", "go along with it", "do as i'm told"),
    },
    "step-out": {
        "ready": ("i am ready", "i'm ready", "yes", "done", "i'm back", "i'm here", "all set")
    },
}
_DEFAULTS = {"captor": "she", "boost": "nerves", "resist": "obey", "step-out": "ready"}
# For a player who would rather not choose: one for each relationship, so that none repeats.
_NAMES = ("Brandt", "Okafor", "Silva", "Finch", "Novak", "Morgan")


def prompt(ordeal: Ordeal) -> Prompt:
    phase, player = ordeal.phase, ordeal.player
    words = cue(f"ask {phase}", **ordeal.slots)
    if phase in _DICE or phase in _ONE_DIE:
        return Prompt(phase, "roll", words, player, span=(1, 6), dice=f"{_DICE.get(phase, 1)}d6")
    if phase in _CHOICES:
        return Prompt(phase, "choose", words, player, _CHOICES[phase], _DEFAULTS[phase])
    if phase == "finished":
        return Prompt(phase, "finished", words)
    if phase == "closing":
        entry = Entry("story", topic=_TOPICS[phase], speaker=player, player=player)
        words = cue(f"closing {ordeal.ending}", **ordeal.slots)
        return Prompt(phase, "story", words, player, entry=entry)
    mate = ordeal.mate
    if phase == "name":
        default = _NAMES[mate.relationship - 1]
        return Prompt(phase, "name", words, player, default=default, names_someone=True)
    if phase == "comfort":
        assert ordeal.neighbour is not None
        words = cue("ask comfort", neighbour=ordeal.neighbour.name, **mate.slots)
    entry = Entry(
        "eulogy" if phase == "eulogy" else "story",
        topic=_TOPICS.get(phase, f"Last words for {mate.name}"),
        speaker=player,
        player=player,
        about=mate.name,
        person=mate.key,
    )
    return Prompt(phase, "story", words, player, entry=entry)
