"""The five things that always hold, each over seeded whole plays of mixed speech and typing."""

import random
from itertools import count

import pytest

from companion.session.state import AT_A_STORY, CONFERRING, IN_PLAY
from tests.support.playing import query

PLAYS = [
    (game, players, seed)
    for game in ("true-believer", "free")
    for players in ("Ana", "Ana,Bo,Cy")
    for seed in range(2)
]
STEERING = (
    *("End story.", "That's it.", "Companion, skip.", "Companion, say that again.", "Yes.", "No."),
    *("Companion, roll two d six.", "Companion, draw a card.", "Companion, what can I say?"),
    *("Companion, make a note.", "Companion, roll the dice.", "Start story."),
)
ANSWERS = ("Companion, let's go with two.", "Companion, call her Moth.", "On paper.", "Left.")
LINES = 70

every_play = pytest.mark.parametrize(("game", "players", "seed"), PLAYS)


class Player:
    """Says things at random. Each sentence has a word of its own, by which it can be traced."""

    def __init__(self, sit, game, players, seed, **more):
        self.at, self.chance, self._numbers = (
            sit(game, players, **more),
            random.Random(seed),
            count(),
        )

    @property
    def mode(self):
        return self.at.session.mode

    def new_word(self):
        return "zeb" + "".join("bcdfghjklm"[int(digit)] for digit in f"{next(self._numbers):04}")

    def sentence(self):
        word = self.new_word()
        return word, f"The old {word} lay under the bridge all winter."

    def wander(self):
        """One line of play of any kind."""
        if self.at.reply.prompt.kind == "finished":
            return self.at.type("/undo")
        if self.mode in AT_A_STORY and self.chance.random() < 0.4:
            return self.at.say(self.sentence()[1])
        if self.mode not in AT_A_STORY and self.chance.random() < 0.5:
            return self.at.type("")
        return self.at.say(self.chance.choice(STEERING + ANSWERS))


@every_play
def test_nothing_told_is_dropped_in_silence_and_no_talk_is_stored_unasked(sit, game, players, seed):
    player = Player(sit, game, players, seed)
    at, stored, waiting, dropped = player.at, [], [], []
    for _ in range(LINES):
        if player.mode in AT_A_STORY and player.chance.random() < 0.5:
            word, line = player.sentence()
            (waiting if player.mode is CONFERRING else stored).append(word)
            assert (at.say(line) is None) == (word in waiting)
        elif player.chance.random() < 0.15:
            at.wait()
        elif player.mode in AT_A_STORY or player.chance.random() < 0.5:
            was_asked = "keep" in str(at.session.state.follow_up)
            at.say(line := player.chance.choice(STEERING))
            if line in ("End story.", "That's it.") or (was_asked and line == "Yes."):
                stored, waiting = stored + waiting, []
            elif line == "Start story." or (was_asked and line == "No."):
                dropped, waiting = dropped + waiting, []
        else:
            at.type("")
        assert [word for word in stored if word not in at.told] == []
        assert [word for word in waiting + dropped if word in at.told + str(at.reply)] == []
        assert [word for word in waiting if word not in str(at.session.state.held)] == []
    assert stored


@every_play
def test_a_line_for_the_companion_is_never_story(sit, game, players, seed):
    player = Player(sit, game, players, seed)
    at, unkept = player.at, []
    for _ in range(LINES // 2):
        player.wander()
        word, line = player.sentence()
        give = player.chance.choice([at.say, at.type])
        if at.reply.prompt.kind not in ("name", "secret") and not at.session.state.follow_up:
            assert not give(f"Companion, {line}").ok
            assert word not in at.told
            if player.chance.random() < 0.3:
                assert (at.say("Companion, keep that.").ok, word in at.told) == (True, True)
            else:
                unkept.append(word)
    assert unkept
    assert [word for word in unkept if word in at.told] == []


@every_play
def test_the_other_reading_is_one_step_away(sit, game, players, seed):
    player = Player(sit, game, players, seed)
    at, tries = player.at, 0
    for _ in range(LINES // 2):
        player.wander()
        if player.mode not in AT_A_STORY or at.session.state.held or at.session.state.follow_up:
            continue
        told, board, tries = at.told, at.session.campaign.position.board, tries + 1
        if player.chance.random() < 0.5:
            line = player.chance.choice(["Draw a card.", "Add one to luck.", "Skip.", "Go back."])
            at.say(f"Companion, {line}", "Companion, keep that.")
            assert "now in the story" in at.said
            assert (at.told, at.session.campaign.position.board) == (
                f"{told} {line}".strip(),
                board,
            )
            at.type("/undo")
            assert at.told == told
        else:
            at.type("rol 2d6")
            if at.reply.prompt.kind == "story":
                assert "out of the story" in at.type("roll 2d6").parts[0]
                assert at.told == told
                at.type("/undo")
                assert at.told.endswith("rol 2d6")
    assert tries


@every_play
def test_it_never_gives_the_same_refusal_twice_running(sit, game, players, seed):
    player = Player(sit, game, players, seed)
    at, refused = player.at, 0
    for _ in range(LINES // 4):
        player.wander()
        line = player.chance.choice(
            ["Companion, why is it so?", "Companion, put that back.", "/zzz"]
        )
        give = at.type if line.startswith("/") else at.say
        replies = [give(line) for _ in range(4)]
        if not any(reply.ok for reply in replies):
            refused += 1
            assert all(replies[n].parts != replies[n + 1].parts for n in range(3))
            assert ("why" not in line or at.at == "true-name") or "why is it so" in at.said
    assert refused


@every_play
def test_what_cannot_be_undone_is_never_run_on_likeness_alone(sit, home, game, players, seed):
    def like_erasing(line, examples):
        """A model that finds every line just like a wish to erase."""
        return [float("erase" in each) for each in examples]

    player = Player(sit, game, players, seed, likeness=like_erasing)
    at, asked = player.at, 0
    unclear = [
        "Maybe.",
        "I'm not sure.",
        "Yes, but only half.",
        "The road turned right.",
        "Yes or no?",
    ]
    at.type("/note The first page.")
    for _ in range(LINES // 4):
        player.wander()
        if (
            player.mode in IN_PLAY
            and at.say("Companion, do away with it all.").prompt.id == "forget"
        ):
            asked += 1
            for line in player.chance.sample(unclear, 2):
                assert at.say(f"Companion, {line}").prompt.id == "forget"
                assert "erase that" in at.said
            at.say("Companion, no.")
    assert asked
    assert query(home, "SELECT count(*) FROM forgotten") == [(0,)]
