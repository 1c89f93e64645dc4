"""Play is killed at random moments, and is run beside other programs. Nothing may be lost.

Each evening is first played to its end on a copy, to learn what the record holds after each reply.
It is then played again and killed, and must be found at the last reply given or at the next one.
"""

import json
import random
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from companion.games import GAMES
from companion.session import path as line_path
from tests.support import program
from tests.support.phrases import evidence
from tests.support.playing import journal, query

pytestmark = pytest.mark.slow
EVENINGS, LINES, KILLS = 10, 7, 7  # for each of three games, so 210 kills
SPOKEN = "(spoken) "


def hear_spoken_lines():
    """The real entry point, except that a line marked as spoken arrives as a dictated phrase."""
    handle = line_path.handle

    def hear_or_read(session, line):
        if line.text.startswith(SPOKEN):
            session.state.start_story()  # or else a table's words would be held, and not stored
            words = line.text.removeprefix(SPOKEN)
            line = evidence(words, session.state.question.tag)
        return handle(session, line)

    line_path.handle = hear_or_read


class Forked:
    def __init__(self, home, game):
        players = "Ana" if game == "break" else "Ana,Bo"
        play = ["play", game, "--json", "--campaign=Long", f"--players={players}", "--seed=1"]
        self.process = program.start(play, {"COMPANION_HOME": str(home)}, prepare=hear_spoken_lines)
        self.lines, self.replies = self.process.stdin, self.process.stdout
        self.lines.reconfigure(line_buffering=True)

    def receive(self):
        return json.loads(self.replies.readline())

    def quit(self):
        self.lines.close()
        assert self.process.wait(60) == 0

    def close(self):
        self.process.kill()
        self.process.wait()
        self.lines.close()
        self.replies.close()


def record(home):
    """Where play stands, and every word in order. Joining a story's phrases changes neither."""
    top = "SELECT position FROM campaigns"
    rows = query(home, "SELECT text, live, speaker FROM entries ORDER BY live, id")
    return query(home, top), [(word, *rest) for text, *rest in rows for word in text.split()]


def next_line(prompt, last, generator):
    """A line, and the word in it that must be kept, if any."""
    if last == "/undo" and generator.random() < 0.6:
        return "/redo", None
    if prompt["kind"] == "finished" or generator.random() < 0.15:
        return "/undo", None
    if prompt["kind"] != "story" or (last.startswith(SPOKEN) and generator.random() < 0.3):
        return "/end story" if prompt["kind"] == "story" else "", None
    word = f"Word{generator.getrandbits(48)}"
    if generator.random() < 0.6:
        return f"{SPOKEN}{word} came over the wire.", word
    return f"{word} fell." + " The *rain* didn’t stop." * generator.choice([1, 200]), word


def rehearse(home, game, generator, opening):
    """The lines, and for the greeting and each line, how long it took and the record after it."""
    lines, seconds, records, word = [], [], [], None
    with closing(Forked(home, game)) as playing:
        while True:
            began = time.perf_counter()
            reply = playing.receive()
            seconds.append(time.perf_counter() - began)
            records.append(record(home))
            assert word is None or any(row[:2] == (word, 1) for row in records[-1][1]), reply
            if len(lines) == LINES:
                return lines, seconds, records
            line, word = next_line(reply["prompt"], lines[-1] if lines else "", generator)
            if len(lines) < len(opening):
                line, word = opening[len(lines)], None
            lines.append(line)
            print(line, file=playing.lines)


def play_until_killed(home, game, lines, replies, seconds):
    """Kill it some time after that many replies. Returns how many it had given in the end."""
    with closing(Forked(home, game)) as playing:
        print(*lines, sep="\n", file=playing.lines)
        for _ in range(replies):
            playing.receive()
        time.sleep(seconds)
        playing.process.kill()
        assert playing.process.wait() == -signal.SIGKILL
        return replies + playing.replies.read().count("\n")


def journals(home):
    files = query(home, "SELECT folder, file FROM journals JOIN campaigns ON id = campaign")
    paths = [home / "journals" / folder / file for folder, file in files]
    return {path: path.read_text(encoding="utf-8") for path in paths}


def start_again(home, game):
    """Check that a start alone mends the journals, to what they are when rebuilt from nothing."""
    with closing(Forked(home, game)) as playing:
        assert playing.receive()["ok"]
        mended = journals(home)
        for path in mended:
            path.unlink()
        playing.quit()
    assert mended
    assert journals(home) == mended


def copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target)


@pytest.mark.parametrize("game", [game.name for game in GAMES])
def test_a_kill_at_any_moment_loses_nothing_that_was_acknowledged(game, home, tmp_path):
    script, moments = random.Random(game), random.Random(f"kill {game}")
    start, played = tmp_path / "start", []
    start.mkdir()
    for session in range(EVENINGS):
        # The script depends on where the kills fell, so chance alone may never give a redo.
        opening = ("/undo", "/redo") if session == EVENINGS - 1 else ()
        lines, seconds, records = rehearse(copy(start, home), game, script, opening)
        played += lines
        # Kills come in order, and the next evening starts from what the last leaves, unmended.
        for replies in sorted([*moments.choices(range(LINES + 1), k=KILLS - 1), LINES]):
            wait = moments.random() * seconds[replies]
            given = play_until_killed(copy(start, home), game, lines, replies, wait)
            left = copy(home, tmp_path / "left")
            start_again(home, game)
            assert query(home, "PRAGMA integrity_check") == [("ok",)]
            assert query(home, "PRAGMA foreign_key_check") == []
            assert record(home) in records[max(given - 1, 0) : given + 1], lines[:given]
        copy(left, start)
    for kind in (SPOKEN, "Word"):
        assert any(line.startswith(kind) for line in played), f"no {kind} line was played"


def test_the_shell_can_note_search_and_export_during_play(play, companion, home, tmp_path):
    playing = play("free", "--players", "Ana", "--campaign", "Long")
    playing.send("The lantern went out.")
    notes, stories = [f"Shell note {number}." for number in range(4)], []
    commands = [("note", note) for note in notes]
    commands[1:1] = [("search", "lantern"), ("export", "--out", tmp_path / "during.md")]
    with ThreadPoolExecutor(3) as shells:
        running = [shells.submit(companion, *command) for command in commands]
        for number in count():
            stories.append(f"Table story {number}.")
            playing.send(stories[-1], "Taken back.", "/undo")
            if all(each.done() for each in running):
                break
    playing.quit()
    results = [each.result() for each in running]
    assert [(each.returncode, each.stderr) for each in results] == [(0, "")] * len(commands)
    assert "The lantern went out." in results[1].stdout
    assert "The lantern went out." in (tmp_path / "during.md").read_text(encoding="utf-8")
    told = ["The lantern went out.", *stories, *notes]
    live = query(home, "SELECT text FROM entries WHERE live AND kind IN ('story', 'note')")
    assert sorted(text for (text,) in live) == sorted(told)
    kept = journal(home, "Ana")
    assert [text for text in told if kept.count(text) != 1] == []
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
    (home / "journals" / "Long" / "Ana.md").unlink()
    play("--campaign", "Long").quit()
    assert journal(home, "Ana") == kept
