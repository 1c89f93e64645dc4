"""Seeded evenings of a war in a vault, to which players, sync tools and other homes do things.

After every action, search finds each acknowledged word. No forgotten or struck word, and no living
soldier's True Name, is in a file of the vault that the player was not told of.
"""

import json
import random
import shutil
import sys
from contextlib import closing
from string import ascii_lowercase

import pytest

from tests.record.test_shared_vault import start_export
from tests.support import program
from tests.support.playing import Playing

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not program.CAN_FORK, reason="forks the program, to hold up an export"),
]
ACTIONS = 60


class Vault:
    def __init__(self, seed, home, companion):
        self.random, self.home, self.vault = random.Random(seed), home, home.with_name("V")
        self.run = lambda *words: companion(*words, COMPANION_HOME=str(self.home))
        self.told, self.own, self.gone, self.secret = set(), set(), set(), set()
        self.other, self.older, self.named, self.excused = None, None, "", set()
        self.run("vault", self.vault)
        self.start()

    def start(self):
        war = ("true-believer", "--campaign=War", "--players=Ana,Bo", "--seed=1")
        self.playing = Playing(*war, COMPANION_HOME=str(self.home))
        self.named += self.playing.said

    def close(self):
        self.playing.kill()

    def send(self, *lines):
        for line in lines:
            self.named += " ".join(self.playing.send(line)["said"])

    def word(self):
        return f"Q{''.join(self.random.choices(ascii_lowercase, k=9))}"

    def page(self):
        """Any journal or note, or a copy of one."""
        paths = sorted(self.vault.rglob("*.md"))
        return self.random.choice([path for path in paths if "<!--" in path.read_text("utf-8")])

    def elsewhere(self, name):
        folder = self.vault / self.random.choice(["", "Inbox", "Games/Old"])
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{self.word()} {name}"

    def play(self):
        for _ in range(4):
            prompt, word = self.playing.prompt, self.word()
            lines = {"story": f"We saw {word} here.", "secret": word}
            if prompt["kind"] != "finished":
                self.send(lines.get(prompt["kind"], "9" if prompt["id"] == "dice-count" else ""))
            {"story": self.told, "secret": self.secret}.get(prompt["kind"], set()).add(word)
            if revealed := {name for name in self.secret if name in self.playing.said}:
                self.copy_a_page()
                if self.random.random() < 0.6:
                    self.send("/undo")
                    self.told.discard(word)
                    return
                self.secret -= revealed

    def note(self):
        self.send(f"/note We saw {(word := self.word())} here.", "/roll d6", "/roll d6")
        self.told.add(word)
        return word

    def forget(self):
        word = self.random.choice(sorted(self.told)) if self.told else self.note()
        self.send(f"/forget {word}", "yes")
        self.told.remove(word)
        self.gone.add(word)

    def x_card(self):
        self.send(f"/note We saw {(word := self.word())} here.")
        self.copy_a_page()
        self.send("/x card")
        self.gone.add(word)

    def write_own(self):
        with self.page().open("a", encoding="utf-8") as file:
            file.write(f"\nWe saw {(word := self.word())} ourselves.\n")
        self.own.add(word)

    def move_a_page(self):
        (path := self.page()).rename(self.elsewhere(path.name[-8:]))

    def copy_a_page(self):
        path = self.page()
        shutil.copy(path, path.with_name(f"{path.stem[:9]}.sync-conflict-{self.word()}.md"))

    def move_or_copy_a_folder(self):
        if (folder := self.page().parent).name not in ("V", "Inbox", "Old"):
            self.random.choice([shutil.move, shutil.copytree])(folder, self.elsewhere("War"))

    def leave_merge_markers(self):
        path, (ours, theirs) = self.page(), (self.word(), self.word())
        sides = f"We saw {ours} once.\n=======\nWe saw {theirs} once."
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n<<<<<<< HEAD\n{sides}\n>>>>>>> theirs\n")
        self.own |= {ours, theirs}

    def export_meanwhile(self):
        kind = self.random.choice(["md", "html"])
        flags = self.home.with_name(self.word())
        finish = start_export(flags, "--format", kind, COMPANION_HOME=str(self.home))
        self.forget()
        finish()

    def change_homes(self):
        self.playing.quit()
        if self.other is None:
            self.other = self.home.with_name("other")
            self.run("backup", backup := self.home.with_name("b.zip"))
            self.home, self.other = self.other, self.home
            assert self.run("vault", self.vault).returncode == 0
            assert self.run("restore", backup, "--yes").returncode == 0
        else:
            self.home, self.other = self.other, self.home
        self.start()

    def put_an_older_home_back(self):
        self.playing.quit()
        older, self.older = self.older, shutil.copytree(self.home, self.home.with_name(self.word()))
        if older:
            shutil.rmtree(self.home)
            older.rename(self.home)
        self.start()

    def lose_the_database(self):
        self.playing.quit()
        for path in self.home.glob("journals/companion.db*"):
            path.unlink()
        assert self.run("recover", self.vault).returncode == 0
        self.start()

    def check(self):
        found = self.run("search", "saw", "--json")
        self.named += found.stderr
        texts = str([each["text"] for each in json.loads(found.stdout)])
        assert [word for word in self.told | self.own if word not in texts] == []
        assert [word for word in self.gone | self.secret if word in texts] == []
        entries = str([each["text"] for each in json.loads(found.stdout) if each["entry"]])
        assert [word for word in self.told if entries.count(word) != 1] == []
        for path in filter(lambda each: each.is_file(), self.vault.rglob("*")):
            content = path.read_text("utf-8")
            if f"may still be in {path}" in self.named:
                self.excused.add(content)  # also if the player then moves or copies it
            if content not in self.excused:
                assert [word for word in self.gone | self.secret if word in content] == [], path
        self.named = ""


WEIGHTS = {
    Vault.play: 8,
    **dict.fromkeys((Vault.forget, Vault.change_homes), 3),
    **dict.fromkeys((Vault.note, Vault.x_card, Vault.write_own, Vault.put_an_older_home_back), 2),
    **dict.fromkeys((Vault.move_a_page, Vault.copy_a_page, Vault.move_or_copy_a_folder), 2),
    **dict.fromkeys(
        (Vault.leave_merge_markers, Vault.export_meanwhile, Vault.lose_the_database), 1
    ),
}


@pytest.mark.parametrize("seed", [5, 8])
def test_no_word_is_lost_from_a_vault_and_none_that_was_taken_back_stays(seed, home, companion):
    with closing(Vault(seed, home, companion)) as vault:
        for action in [
            Vault.note,
            *vault.random.choices(list(WEIGHTS), WEIGHTS.values(), k=ACTIONS),
        ]:
            print(action.__name__, file=sys.stderr)  # A failure shows the way to it.
            action(vault)
            vault.check()
    assert vault.told and vault.gone
