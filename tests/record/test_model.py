"""Seeded evenings of a war that mix play, undo, hand edits, forget, rename, backup, restore and
kills. After every action the home is compared with a small model of what it should hold.

Every word is unique, so a search of the files' bytes tells where it is.
"""

import random
import re
import signal
import sys
import zipfile
from collections import Counter
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from string import ascii_lowercase

import pytest

from tests.support import fuse, program
from tests.support.playing import Playing, query

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not program.CAN_FORK, reason="forks the program, to kill it"),
]
ACTIONS = 100


@dataclass
class Step:
    word: str = ""  # told in it
    revealed: set = field(default_factory=set)  # True Names
    renamed: tuple = ()  # a player's old and new name


@dataclass
class Model:
    """All that a backup holds."""

    done: list = field(default_factory=list)
    undone: list = field(default_factory=list)
    notes: list = field(default_factory=list)  # words from the shell, which are in no step
    own: set = field(default_factory=set)  # words written between a journal's entries
    versions: dict = field(default_factory=dict)  # of each word that is not forgotten, oldest first

    def live(self):
        told = (*(step.word for step in self.done), *self.notes)
        return [word for word in told if word in self.versions]

    def players(self):
        players = ["Ana", "Bo"]
        for old, new in (step.renamed for step in self.done if step.renamed):
            players[players.index(old)] = new
        return players


class Evening:
    def __init__(self, seed, home, companion):
        self.random, self.home, self.companion = random.Random(seed), home, companion
        self.model, self.forgotten, self.true_names = Model(), set(), set()
        self.backups, self.happened, self.seed = [], Counter(), seed
        self.people = {}  # their names, by the word that was told of them
        self.start()

    def start(self):
        war = ("true-believer", "--campaign=War", "--players=Ana,Bo", f"--seed={self.seed}")
        self.playing = Playing(*war, prepare=fuse.light_from_lines)

    def close(self):
        self.playing.kill()

    def word(self):
        return f"Q{''.join(self.random.choices(ascii_lowercase, k=9))}"

    def journals(self):
        files = query(self.home, "SELECT file FROM journals ORDER BY file")
        return [self.home / "journals" / "War" / file for (file,) in files]

    def send(self, line, longest_fuse=10):
        """Whether it counted. After a kill it may have or not, but it must be wholly one."""
        if self.random.random() < 0.75:
            return bool(self.playing.send(line))
        steps = partial(query, self.home, "SELECT max(id) FROM steps WHERE status = 'live'")
        before, length = steps(), self.random.randint(1, longest_fuse)
        try:
            reply = self.playing.offer(f"[fuse {length}] {line}")
        except AssertionError:
            assert self.playing.process.wait() == -signal.SIGKILL
            self.happened["kill"] += 1
            self.start()
            return steps() != before
        assert reply["ok"], reply
        return True

    def push(self, step):
        self.model.done.append(step)
        self.model.undone.clear()
        if step.word:
            self.model.versions[step.word] = [step.word]

    def play(self):
        for _ in range(self.random.randint(1, 3)):
            self.answer()
            self.check()

    def answer(self):
        prompt, word = self.playing.prompt, self.word()
        if prompt["kind"] == "finished":
            self.undo()
            return
        lines = {"story": f"We saw *{word}* at dusk.", "secret": word}
        line = lines.get(prompt["kind"], "9" if prompt["id"] == "dice-count" else "")
        if prompt["kind"] == "secret":
            self.true_names.add(word)
        if self.send(line):
            self.push(Step(word if prompt["kind"] == "story" else ""))
            self.note_deaths()

    def note_deaths(self):
        """No more True Names may show than there are dead soldiers."""
        dead = sum(not soldier["alive"] for soldier in self.playing.state["soldiers"])
        known = set().union(*(step.revealed for step in self.model.done))
        text = "".join(path.read_text("utf-8") for path in self.journals())
        shown = {name for name in self.true_names if name in text}
        assert len(shown) <= dead
        self.model.done[-1].revealed = shown - known
        if shown - known and self.random.random() < 0.7:
            self.export()
            self.undo()
            self.happened["undone death"] += 1

    def note(self):
        if self.send(f"/note Mind {(word := self.word())}."):
            self.push(Step(word))

    def remember(self):
        word, name = self.word(), self.word()
        self.people[word] = name
        if self.send(f"/remember {name}, who saw {word}"):
            self.push(Step(word))

    def shell_note(self):
        word = self.word()
        assert self.companion("note", f"Mind {word}.").returncode == 0
        self.model.notes.append(word)
        self.model.versions[word] = [word]
        return word

    def undo(self):
        for _ in range(self.random.randint(1, 3)):
            if self.model.done and self.send("/undo"):
                self.model.undone.append(self.model.done.pop())
                self.check()

    def redo(self):
        while self.model.undone and self.send("/redo"):
            self.model.done.append(self.model.undone.pop())

    def export(self):
        self.playing.send(f"/export {self.random.choice(['md', 'html', 'json', 'epub'])}")

    def edit(self):
        if live := self.model.live():
            versions = self.model.versions[self.random.choice(live)]
            texts = {path: path.read_text("utf-8") for path in self.journals()}
            path = self.random.choice([path for path in texts if versions[-1] in texts[path]])
            versions.append(self.word())
            path.write_text(texts[path].replace(*versions[-2:]), "utf-8")
            self.playing.send("/status")

    def write_own(self):
        with self.random.choice(self.journals()).open("a", encoding="utf-8") as journal:
            journal.write(f"\nI thought of {(word := self.word())}.\n")
        self.model.own.add(word)
        self.playing.send("/status")

    def forget(self):
        undone = [step.word for step in self.model.undone if step.word in self.model.versions]
        if not (words := self.model.live() + undone):
            return
        word = self.random.choice(words)
        path = self.random.choice(self.journals())
        in_editor = path.read_text("utf-8")
        path.with_name("conflicted copy.md").write_text(in_editor, "utf-8")
        self.playing.send(f"/forget {self.model.versions[word][-1]}")
        while not self.send("yes", longest_fuse=40):
            assert self.playing.prompt["id"] == "forget"
        self.push(Step())
        self.forgotten.update(self.model.versions.pop(word), [self.people.get(word, word)])
        self.check(but="conflicted copy.md")
        path.with_name("conflicted copy.md").unlink()
        if self.random.random() < 0.5:  # An editor saves what it had, with a change of its own.
            path.write_text(in_editor.replace(f"{word}* at dusk", f"{word} at dawn"), "utf-8")
            self.playing.send("/status")

    def rename(self):
        old, new = self.random.choice(self.model.players()), self.word()
        if self.send(f"/rename {old} to {new}"):
            self.push(Step(renamed=(old, new)))

    def back_up(self):
        file = self.home.with_name(f"{len(self.backups)}.zip")
        assert self.companion("backup", file).returncode == 0
        self.backups.append((file, deepcopy(self.model)))

    def restore(self):
        if not self.backups:
            self.back_up()
        (file, saved), newest = self.random.choice(self.backups), self.shell_note()
        self.playing.quit()
        lit = partial(fuse.light, self.random.choice([0, self.random.randint(1, 50)]))
        process = program.start(["restore", file, "--yes"], {}, prepare=lit)
        with process.stdin, process.stdout:
            status = process.wait(60)
        assert status in (0, -signal.SIGKILL)
        self.start()
        if query(self.home, "SELECT 1 FROM entries WHERE instr(text, ?)", newest):
            assert status != 0
            return
        set_aside = content_of(max(self.home.glob("journals/backups/[!.]*")))
        assert missing([*self.model.live(), *self.model.own], set_aside) == []
        self.model = deepcopy(saved)
        self.forgotten -= {word for versions in saved.versions.values() for word in versions}
        self.forgotten -= {self.people.get(word) for word in saved.versions}
        self.happened["restore"] += 1

    def check(self, but=""):
        model, paths = self.model, [path for path in self.home.rglob("*") if path.is_file()]
        files = {path: content_of(path) for path in paths}
        journals = "".join(files[path] for path in self.journals())
        stored = str(query(self.home, "SELECT text FROM entries"))
        live = [model.versions[word][-1] for word in model.live()]
        assert missing(live, stored) == []
        assert missing([*live, *model.own], journals) == []
        taken_back = {word for each in model.versions.values() for word in each} - set(live)
        assert sorted(missing(taken_back, journals)) == sorted(taken_back)
        living = self.true_names.difference(*(step.revealed for step in model.done))
        files["the reply"] = str(self.playing.replies[-1])
        for path, content in files.items():
            is_private = re.search(rf"companion\.db|backups|{but or '^$'}", str(path))
            hidden = self.forgotten if is_private else self.forgotten | living
            assert [word for word in hidden if word in f"{path} {content}"] == [], path
        assert {each["player"] for each in self.playing.state["soldiers"]} <= set(model.players())


def content_of(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes().decode("latin-1")
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode("latin-1")


def missing(words, content):
    return [word for word in words if word not in content]


WEIGHTS = {
    Evening.play: 16,
    Evening.forget: 4,
    Evening.undo: 3,
    Evening.edit: 3,
    **dict.fromkeys((Evening.note, Evening.remember, Evening.redo, Evening.export), 2),
    **dict.fromkeys((Evening.shell_note, Evening.write_own, Evening.rename), 1),
    **dict.fromkeys((Evening.back_up, Evening.restore), 1),
}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nothing_acknowledged_is_lost_and_nothing_forgotten_or_secret_shows(seed, home, companion):
    with closing(Evening(seed, home, companion)) as evening:
        for action in evening.random.choices(list(WEIGHTS), WEIGHTS.values(), k=ACTIONS):
            print(action.__name__, file=sys.stderr)  # A failure shows the way to it.
            action(evening)
            evening.check()
    print(evening.happened)
    assert evening.happened["kill"] and evening.forgotten
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
