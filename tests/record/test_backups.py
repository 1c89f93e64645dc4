"""Backup, restore and delete, among links, vaults and files that are not ours."""

import errno
import itertools
import os
import sqlite3
import zipfile
from functools import partial
from pathlib import Path

import pytest

from tests.support import program
from tests.support.playing import files_holding, journal, query


@pytest.fixture(params=["at home", "behind a link", "in a vault"])
def folder(request, home, tmp_path, companion):
    """The real folder of a campaign that has been played and exported."""
    place = home / "journals" / "c"
    if request.param == "in a vault":
        (vault := tmp_path / "vault").mkdir()
        (vault / ".companion-vault").touch()
        home.mkdir()
        (home / "vault.txt").write_text(str(vault))
        place = vault / "c"
    tell(companion, "The red door.", "/export")
    if request.param == "behind a link":
        moved = place.rename(tmp_path / "elsewhere")
        place.symlink_to(moved)
    return place.resolve()


def tell(companion, *lines):
    result = companion("play", "free", "--campaign=c", "--players=Ana", input="\n".join(lines))
    assert result.returncode == 0, result.stderr


def everything(tmp_path, home):
    """Each file but the locks, and the rows in place of the database's own files."""
    ours = (".db", ".db-wal", ".db-shm", ".lock")
    files = (p for p in tmp_path.rglob("*") if p.is_file() and not p.name.endswith(ours))
    contents = {path: path.read_bytes() for path in files if ".playing" not in path.name}
    return contents, query(home, "SELECT id, text FROM entries")


def fail_at(count, kill):
    """Make the program's `count`th move or flush of a file fail, or be the end of it."""
    calls = itertools.count(1)

    def failing(real, *arguments):
        if next(calls) == count:
            if kill:
                os._exit(9)
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    os.replace, os.fsync = partial(failing, os.replace), partial(failing, os.fsync)


def run_prepared(prepare, *arguments):
    process = program.start(arguments, {}, errors=True, prepare=prepare)
    with process.stdin, process.stdout, process.stderr:
        said = process.stdout.read() + process.stderr.read()
    return process.wait(60), said


def test_a_backup_holds_the_folder_wherever_it_is(folder, home, companion, tmp_path):
    (folder / ".gitignore").write_text("audio\n")
    (folder / "loop").symlink_to(folder)
    (folder / "gone").symlink_to(tmp_path / "nowhere")
    (home / "games").mkdir()
    (home / "games" / "ferry.md").write_text("- A crow\n")
    assert "gone is missing" in companion("backup", tmp_path / "all.zip").stderr
    new = tmp_path / "new"
    assert companion("restore", tmp_path / "all.zip", COMPANION_HOME=str(new)).returncode == 0
    assert (new / "journals/c/.gitignore").read_text() == "audio\n"
    assert (new / "games/ferry.md").exists()
    assert "The red door." in journal(new, "Ana")
    assert not (new / "journals/c/loop").exists()


def test_restore_keeps_files_that_are_not_ours(folder, companion, tmp_path):
    (folder / "plans.md").write_text("Old plans.")
    (folder / "lost.md").write_text("Found again.")
    companion("backup", tmp_path / "old.zip")
    theirs = {"plans.md": "New plans.", ".gitignore": "audio", "later.md": "Mine."}
    for name, text in theirs.items():
        (folder / name).write_text(text)
    (folder / "lost.md").unlink()
    tell(companion, "The blue boat.", "/export html")
    assert "plans.md is your own" in companion("restore", tmp_path / "old.zip", "--yes").stderr
    assert {name: (folder / name).read_text() for name in theirs} == theirs
    assert (folder / "lost.md").read_text() == "Found again."
    assert files_holding(folder, "blue boat") == []
    assert files_holding(folder, "red door") == ["Ana.md", "chronicle.md"]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_number_is_never_used_again_after_a_restore(companion, home, tmp_path, damaged):
    tell(companion, "The first.")
    companion("backup", tmp_path / "old.zip")
    tell(companion, "The red door.")
    if damaged:
        (home / "journals" / "companion.db").write_bytes(b"not a database" * 100)
    assert companion("restore", tmp_path / "old.zip", "--yes").returncode == 0
    assert ("red door" in journal(home, "Ana")) == damaged  # It is then the story's last copy.
    tell(companion, "The blue boat.")
    assert query(home, "SELECT id FROM entries WHERE text = 'The blue boat.'") == [(3,)]


@pytest.mark.slow
@pytest.mark.parametrize("kill", [False, True], ids=["an error", "a kill"])
@pytest.mark.parametrize("command", ["restore", "delete"])
@pytest.mark.parametrize("folder", ["behind a link"], indirect=True)
def test_a_failure_at_any_point_changes_nothing(folder, home, companion, tmp_path, command, kill):
    companion("backup", tmp_path / "old.zip")
    tell(companion, "The blue boat.", "faster")
    before = everything(tmp_path, home)
    words = (
        ("restore", tmp_path / "old.zip") if command == "restore" else ("campaigns", command, "c")
    )
    for count in itertools.count(1):
        status, said = run_prepared(partial(fail_at, count, kill), *words, "--yes")
        if kill:
            companion("campaigns")
            for left in (*home.glob("journals/backups/*"), *home.glob("journals/.*.partial")):
                left.unlink()
        if "blue boat" not in str(query(home, "SELECT text FROM entries")):
            break
        assert (status, "Traceback" in said) == (9 if kill else 1, False)
        assert everything(tmp_path, home) == before, count
    assert count > 4
    assert not folder.exists() or files_holding(folder, "blue boat") == []


def fill_disk(room):
    import resource  # which Windows lacks

    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def have_old_sqlite():
    sqlite3.sqlite_version_info, sqlite3.sqlite_version = (3, 31, 1), "3.31.1"


def test_an_old_sqlite_is_named_before_anything_is_made(home):
    status, said = run_prepared(have_old_sqlite, "play", "free")
    assert (status, "needs SQLite 3.36" in said, "3.31.1" in said) == (1, True, True)
    assert not list(home.rglob("*.db"))


def test_a_restore_with_no_room_for_the_database_changes_nothing(companion, home, tmp_path):
    tell(companion, "The red door.")
    companion("backup", tmp_path / "old.zip")
    tell(companion, "The blue boat.")
    before = everything(tmp_path, home)
    # The database fits in this, but not its write-ahead log, which has a header for each page.
    room = (home / "journals" / "companion.db").stat().st_size
    status, said = run_prepared(partial(fill_disk, room), "restore", tmp_path / "old.zip", "--yes")
    assert (status, "nothing has changed" in said) == (1, True)
    assert everything(tmp_path, home) == before


def test_delete_spares_other_notes_unless_the_folder_is_ours(folder, home, companion):
    (folder / "plans.md").write_text("Mine.")
    result = companion("campaigns", "delete", "c", "--yes")
    assert result.returncode == 0
    assert not os.path.lexists(home / "journals" / "c")
    if not folder.is_relative_to(home):
        assert [path.name for path in folder.iterdir()] == ["plans.md"]
        assert str(folder) in result.stderr
    assert files_holding(home, "red door") == []


@pytest.mark.parametrize("folder", ["in a vault"], indirect=True)
def test_a_backup_takes_only_our_part_of_a_vault(folder, companion, tmp_path):
    (folder.parent / "Diary.md").write_text("Private.")
    (folder.parent / "Tables").mkdir()
    (folder.parent / "Tables" / "omens.md").write_text("- A crow\n")
    companion("backup", tmp_path / "all.zip")
    assert not any("Diary" in name for name in zipfile.ZipFile(tmp_path / "all.zip").namelist())
    companion("restore", tmp_path / "all.zip", COMPANION_HOME=str(tmp_path / "new"))
    assert "A crow" in companion("draw", "omens", COMPANION_HOME=str(tmp_path / "new")).stdout


@pytest.mark.parametrize("state", ["closed", "killed", "in play", "format 1"])
def test_reading_works_on_a_full_disk(state, play, home):
    wanted = "red door"
    if state == "format 1":
        (home / "journals").mkdir(parents=True)
        saved = Path(__file__).parents[1] / "fixtures" / "format-1" / "companion.db"
        (home / "journals" / "companion.db").write_bytes(saved.read_bytes())
        wanted = "Mara"
    else:
        playing = play("free", "--campaign=The Ferry")
        playing.send("The red door.")
        {"closed": playing.quit, "killed": playing.kill, "in play": lambda: None}[state]()
    name = "--campaign=The Ferry"
    for command in (("search", wanted), ("journal", name), ("export", name, "--out", "-")):
        status, said = run_prepared(partial(fill_disk, 0), *command)
        assert (status, wanted in said) == (0, True), said
    assert run_prepared(partial(fill_disk, 0), "campaigns")[1].count("The Ferry") == 1
