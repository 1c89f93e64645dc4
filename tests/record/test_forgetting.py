"""Forgetting after failures, in copies and on the board, and the safety words on a full disk."""

import os
import shutil
import signal
import sqlite3
import sys
import zipfile
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from tests.record.test_kills import SPOKEN, hear_spoken_lines
from tests.support import program
from tests.support.playing import files_holding, journal, query

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits and forks a process")
SECRET = "Quixotic zeppelins haunt Marjorie."
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def playing(play):
    playing = play("free", "--campaign", "c", "--players", "Ana")
    playing.send("Keep this.", SECRET)
    return playing


@contextmanager
def full_disk(playing):
    import resource

    limit = partial(resource.prlimit, playing.process.pid, resource.RLIMIT_FSIZE)
    limit((0, resource.RLIM_INFINITY))
    yield
    with suppress(ProcessLookupError):
        limit((resource.RLIM_INFINITY,) * 2)


def test_forget_twice_does_not_trap_play(playing, home):
    playing.send("/forget", "/forget", "yes", "We walked on.")
    assert query(home, "SELECT text FROM entries") == [("Keep this.",), ("We walked on.",)]


def test_a_question_that_undo_brings_back_outlives_its_entry(playing):
    playing.send("/forget", "/note We walked on.", "/forget zeppelins", "yes", "/undo", "/undo")
    assert "already gone" in str(playing.send("yes"))
    playing.send("And on.")


def die_in(name):
    module, function = name.split(":")
    setattr(import_module(module), function, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))


@pytest.mark.slow
@pytest.mark.parametrize("then", [("play", "--campaign", "c"), ("journal",), ("backup", "b.zip")])
@pytest.mark.parametrize("stage", ["_clean", "refresh_exports", "_erase_from_backup", "scrub"])
def test_the_next_command_finishes_what_a_kill_cut_short(playing, home, companion, stage, then):
    playing.send("/export")
    playing.quit()
    (home / "journals" / "backups").mkdir()
    shutil.copy(home / "journals" / "companion.db", home / "journals" / "backups" / "old.db")
    dying = partial(die_in, f"companion.record.erasing:{stage}")
    process = program.start(["play", "--campaign", "c"], {}, prepare=dying)
    with process.stdout:
        with process.stdin:
            process.stdin.write("/forget\nyes\n")
        assert process.wait(60) == -signal.SIGKILL
    assert files_holding(home, "zeppelin")
    assert companion(*(home / each if "." in each else each for each in then)).returncode == 0
    for backup in home.glob("*.zip"):
        shutil.unpack_archive(backup, home / "unpacked")
    assert files_holding(home, "zeppelin") == []
    assert "Keep this." in journal(home, "Ana")


def test_a_reader_delays_the_erasing_but_not_play(playing, home):
    with closing(sqlite3.connect(home / "journals" / "companion.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM entries").fetchall()
        playing.send("/forget", "yes")
        assert "Another program is reading" in playing.said
        assert "It is erased" not in playing.said
        assert playing.send("We walked on.")["said"] == []
    playing.send("And on.")
    assert files_holding(home, "zeppelin") == []


def test_the_safety_words_act_on_a_full_disk_and_are_stored_later(playing, home):
    playing.send("A second wound.")
    with full_disk(playing):
        assert "as soon as the disk has room" in str(playing.send("x card"))
        for line in ("/recap", "/search second", "/read that back"):
            assert "wound" not in str(playing.send(line))
        playing.send("/veil", "/pause", "/resume", "/forget zeppelins", "yes")
        assert "not yet off the disk" in playing.said
        assert "zeppelin" not in str(playing.send("/recap"))
        assert "give it again" in playing.refuse("We walked on.")
    playing.send("We walked on.")
    assert files_holding(home, "zeppelin") == []
    assert "wound" not in journal(home, "Ana")
    assert query(home, "SELECT veiled, paused FROM campaigns") == [(1, 0)]


def test_quitting_stores_a_safety_word_that_was_waiting(play, home):
    playing = play("free", "--campaign", "c", "--players", "Ana")
    playing.send(SECRET)
    with full_disk(playing):
        playing.send("/forget", "yes")
    playing.quit()
    assert files_holding(home, "zeppelin") == []


def test_quitting_on_a_full_disk_leaves_the_entry_whole_and_says_so(playing, home):
    with full_disk(playing):
        assert "Not everything is saved" in str(playing.send("/forget", "yes", "/quit"))
        playing.process.wait(60)
    assert query(home, "SELECT text FROM entries") == [("Keep this.",), (SECRET,)]


@pytest.mark.parametrize("lines", [["x card"], ["/forget", "yes"]])
def test_a_half_dictated_story_goes_whole_on_a_full_disk(play, home, lines):
    playing = play("free", "--players", "Ana", prepare=hear_spoken_lines)
    playing.send("Keep this.", f"{SPOKEN}One zeppelin.", f"{SPOKEN}Two zeppelins.")
    with full_disk(playing):
        assert "zeppelin" not in str(playing.send(*lines, "/recap"))
    playing.send("We walked on.")
    assert files_holding(home, "zeppelin", skip_database=lines == ["x card"]) == []
    assert "Keep this." in journal(home, "Ana")


def test_copies_of_a_journal_are_cleaned_and_other_copies_are_named(playing, home):
    folder = home / "journals" / "c"
    for name in ("Ana (conflicted copy).md", ".Ana.md.bak", "old/Ana"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(folder / "Ana.md", folder / name)
    (folder / "notes.txt").write_text(f"Mine. {SECRET.upper().replace(' ', chr(10))}", "utf-16")
    (folder / "other.txt").write_text("Nothing of the kind.")
    with zipfile.ZipFile(folder / "old.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "Ana.md", "Ana.md")
    with closing(sqlite3.connect(home / "journals" / "companion.db")) as live:
        (home / "journals" / "companion (copy).db").write_bytes(live.serialize())
    named = [line for line in playing.send("/forget", "yes")["said"] if "may still be in" in line]
    assert "It is erased" not in playing.said
    left = [folder / "notes.txt", folder / "old.zip", home / "journals" / "companion (copy).db"]
    assert named == [f"The words may still be in {path}." for path in left]
    assert files_holding(folder, "zeppelin") == []
    assert "Keep this." in (folder / "Ana (conflicted copy).md").read_text()


@pytest.mark.parametrize("dice", ["2d6 for poison", "2d6>=7 for Poison", "2d6[poison]+1"])
@pytest.mark.parametrize("mode", ["auto", "physical"])
def test_a_reason_goes_and_the_dice_stand(playing, home, dice, mode):
    playing.send(f"/dice {mode}", *[f"/roll {dice}", *["3 5"] * (mode == "physical")] * 2)
    faces = query(home, "SELECT id, faces FROM entries")
    playing.send("/forget poison", "/note We walked on.", "/undo", "/forget poison", "yes")
    assert files_holding(home, "poison") == []
    assert query(home, "SELECT id, faces FROM entries WHERE live") == faces
    assert journal(home, "Ana").count("2d6") == 2


def test_a_prompt_goes_from_the_answer_that_it_was_asked_for(playing, home):
    (home / "tables").mkdir(exist_ok=True)
    (home / "tables" / "omens.md").write_text("- Who fed the basilisk?\n")
    playing.send("/prompt omens", "Nobody did.", "/export", "/forget basilisk", "yes")
    assert files_holding(home, "basilisk") == ["omens.md"]
    assert "Nobody did." in journal(home, "Ana")


def undo_and_redo_all(playing):
    """Returns all that was said and shown on the way."""
    first, undone = len(playing.replies), 0
    while playing.offer("/undo")["ok"]:
        undone += 1
        playing.send("/sheet")
    playing.send(*["/redo"] * undone, "/sheet")
    return str(playing.replies[first:]).lower()


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["/add the basilisk egg to gear", "/strike the basilisk egg from gear"], "basilisk"),
        (["/add rope to basilisks", "/add hay to basilisks"], "basilisks"),
        (["/roll 2d6+1 as basilisk", "/roll basilisk"], "basilisk"),
        (["/set basilisk to 2", "/roll 1d6+basilisk as stare"], "basilisk"),
        (["/track basilisk epic", "/tick basilisk"], "basilisk"),
        (["/remember Basilisk, a guide", "/rename Basilisk to Basiliska"], "a guide"),
        (["/remember Gorgon, a guide", "/rename Gorgon to Basilisk", "/undo"], "a guide"),
    ],
    ids=["item", "list", "named roll", "counter in a roll", "track", "old name", "undone name"],
)
def test_what_is_on_the_board_goes_from_every_step(playing, home, lines, wanted):
    playing.send("/add a lamp to gear", *lines, "/export", f"/forget {wanted}", "yes")
    assert files_holding(home, "basilisk") == []
    assert "basilisk" not in undo_and_redo_all(playing)
    assert "Gear: a lamp." in playing.said


def test_forgetting_a_counter_spares_the_notes_on_its_namesake(playing, home):
    playing.send("/remember Mara, a deserter", "/set Mara to 3", "/forget 4", "yes")
    assert "a deserter" in journal(home, "Ana")
    assert "Mara: 3" not in journal(home, "Ana")


VOYAGE = """## Setting out
`ask for mate` Who sails with you?

`chapter` With {mate}

{mate} takes the oars. `put mate in crew` `set toast to "To {mate}"`

`ask` What does {mate} sing?

`eulogy for mate` Speak for {mate}.

`ask` What is left of {mate}?
"""


@pytest.fixture
def voyage(play, tmp_path):
    (tmp_path / "voyage.md").write_text(VOYAGE)
    playing = play(tmp_path / "voyage.md", "--players", "Ana")
    playing.send("Basilisk", "A slow song.", "She rowed well.", "/export")
    return playing


@pytest.mark.parametrize("name", ["Basilisk", "Basiliska"])
def test_a_short_answer_goes_from_all_that_a_game_made_of_it(voyage, home, name):
    voyage.offer(f"/rename Basilisk to {name}")
    voyage.send(f"/forget {name}", "yes")
    assert files_holding(home, "basilisk") == []
    assert "basilisk" not in undo_and_redo_all(voyage)
    voyage.send("An oar.")
    for story in ("A slow song.", "She rowed well.", "An oar."):
        assert story in journal(home, "Ana")


@pytest.mark.parametrize("name", ["start", "board", "people", "arguments", "the"])
def test_a_name_may_be_one_of_our_own_words(playing, name):
    playing.send("/remember Mara, a deserter", f"/set {name} to 1", "/forget 4", "yes")
    assert f"{name}: 1" not in undo_and_redo_all(playing)
    assert "deserter" in str(playing.send("/who is Mara"))


def test_a_games_own_character_outlives_their_eulogy(voyage):
    assert voyage.send("/forget", "yes")["state"]["values"]["mate"] == "Basilisk"


def test_a_huge_line_is_refused_and_play_goes_on(playing, home):
    assert "too long" in playing.refuse("word " * 6_000_000)
    playing.send("We walked on.")
    assert query(home, "SELECT count(*) FROM entries") == [(3,)]


def test_forget_reaches_a_format_1_home_and_its_backup(home, play, companion):
    shutil.copytree(FORMAT_1, home / "journals", ignore=shutil.ignore_patterns("*.json"))
    playing = play("--campaign", "The Ferry")
    playing.send("/set rope to 1", "/forget supplies", "yes", "/forget Dear Ruth", "yes")
    assert "may" not in playing.said
    assert files_holding(home, "supplies") + files_holding(home, "Dear Ruth") == []
    assert "supplies" not in undo_and_redo_all(playing)
    playing.quit()
    (backup,) = home.glob("journals/backups/*")
    assert companion("restore", backup, "--yes").returncode == 0
    assert "winter: 2 of 2" in undo_and_redo_all(play("--campaign", "The Ferry"))


def test_a_story_of_many_pages_leaves_nothing_in_the_pages_that_it_frees(play, home):
    playing = play("free")
    playing.send(f"It began. {'On we went. ' * 1500}Zorbina waited. {'On we went. ' * 1500}")
    playing.send(*(f"Line {number}." for number in range(5)), "/forget 1", "yes")
    assert files_holding(home, "Zorbina") == []


FLEET = """## Setting out
`ask for boat` What is she called?

Three {boat}s sail. 我们的{boat}号出发了。
`set flag to "the {boat}ish flag"` `turn over boat in Seas`

`ask` Who hauls {flag} on the un{boat}ed quay?

`ask` And then?

## Seas
| d2 | Sea |
|---|---|
| 1 | Calm. |
| 2 | Rough. |
"""


@pytest.mark.parametrize("name", ["Basilisk", "青龙", "Große Echse"])
def test_a_short_answer_goes_from_inside_the_games_words(play, home, tmp_path, name):
    (tmp_path / "fleet.md").write_text(FLEET, "utf-8")
    playing = play(tmp_path / "fleet.md", "--players", "Ana")
    playing.send(name, "The mate does.", "/export", f"/forget {name}", "yes")
    assert files_holding(home, name[-5:]) == []
    assert "Three […]s sail." in journal(home, "Ana").replace("\\", "")


@pytest.mark.parametrize("order", [("a guide", "Gone"), ("Gone", "a guide")])
def test_an_earlier_name_goes_with_the_last_entry_whichever_that_is(playing, home, order):
    playing.send("/remember Gorgon, a guide", "/rename Gorgon to Basilisk")
    playing.send("/eulogy for Basilisk", "Gone.")
    for words in order:
        playing.send(f"/forget {words}", "yes")
    assert files_holding(home, "gorgon") + files_holding(home, "basilisk") == []


def test_a_long_list_undoes_rightly_after_an_item_is_forgotten(playing, home):
    items = [f"item {letter}" for letter in "abcdefgh"]
    items[2] = "basilisk"
    playing.send(*(f"/put {item} in gear" for item in items), "/strike item e from gear")
    playing.send("/forget basilisk", "yes", "/put item z in gear", *["/undo"] * 4, "/sheet")
    assert playing.said.count("Gear: item a, item b, item d, item e, item f and item g.") == 1
    assert "basilisk" not in undo_and_redo_all(playing)


def test_a_story_that_a_full_disk_kept_out_of_the_journal_stays_whole(playing, home):
    import resource

    path = home / "journals" / "c" / "Ana.md"
    with path.open("a") as file:  # so that the journal meets the limit before the database does
        file.write("Mine. " * 200_000 + "\n\n")
    playing.send("Dawn.", "Noon.")
    story = " ".join(f"word{number}" for number in range(700))
    limit = partial(resource.prlimit, playing.process.pid, resource.RLIMIT_FSIZE)
    limit((path.stat().st_size + 2000, resource.RLIM_INFINITY))
    assert "not up to date" in " ".join(playing.send(story)["said"])
    playing.send("/forget zeppelins", "yes")
    limit((resource.RLIM_INFINITY,) * 2)
    assert "correction" not in str(playing.send("We walked on."))
    assert story in journal(home, "Ana")
    assert files_holding(home, "zeppelin") == []


def test_the_record_is_private_and_a_journal_keeps_its_permissions(playing, home, companion):
    path, database = home / "journals" / "c" / "Ana.md", home / "journals" / "companion.db"
    path.chmod(0o600)
    playing.send("/rename Ana to Bo", "/undo", "/forget", "yes")
    database.chmod(0o644)  # as an earlier release left it
    companion("backup", home / "all.zip")
    private = [path, home / "all.zip", *database.parent.glob("companion.db*")]
    assert {each.stat().st_mode & 0o777 for each in private} == {0o600}
