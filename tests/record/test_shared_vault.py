"""What players and their sync tools do to a vault, and several homes that share one."""

import shutil
import time
from functools import partial
from pathlib import Path

import pytest

from companion.record.chronicle import exports
from tests.support import program
from tests.support.books import play_two_turns, text_of
from tests.support.playing import files_holding, query


@pytest.fixture
def vault(companion, tmp_path):
    companion("vault", tmp_path / "V")
    return tmp_path / "V"


@pytest.fixture
def tell(companion, home):
    def run(*lines, at=home):
        arguments = ("play", "free", "--campaign=c", "--players=Ana")
        result = companion(*arguments, input="\n".join(lines), COMPANION_HOME=str(at))
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    return run


@pytest.fixture(params=["vault first", "backup first"])
def other(request, vault, tell, companion, tmp_path):
    """A second home, which has the campaign from a backup and shares the vault."""
    tell("The red door.", "/remember Mara, a pilot")
    companion("backup", tmp_path / "b.zip")
    tell("The blue boat.")
    steps = [("vault", vault), ("restore", tmp_path / "b.zip", "--yes")]
    for step in steps if request.param == "vault first" else steps[::-1]:
        assert companion(*step, COMPANION_HOME=str(tmp_path / "other")).returncode == 0
    return tmp_path / "other"


def stories(home):
    sql = "SELECT text FROM entries WHERE kind = 'story' AND live AND NOT struck"
    return sorted(text for (text,) in query(home, sql))


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.md"))


def test_an_older_home_takes_in_what_it_lacks(vault, tell, home, companion, tmp_path):
    tell("The red door.", "The first wound.")
    shutil.copytree(home, tmp_path / "older")
    tell("The blue boat.", "/set hope to 3", "/eulogy for Mara", "Gone.", "/forget wound", "yes")
    before = (vault / "c" / "Ana.md").read_text("utf-8")
    shutil.rmtree(home)
    shutil.copytree(tmp_path / "older", home)
    found = companion("search", "boat")
    assert "entry 3, Ana: The blue boat." in found.stdout
    assert ("3 entries" in found.stderr, "parted" in found.stderr) == (True, True)
    assert (vault / "c" / "Ana.md").read_text("utf-8") == before
    assert files_holding(home, "wound") == []


def test_two_homes_keep_each_others_stories_edits_and_forgettings(other, vault, tell, home):
    assert (names_in(vault), files_holding(vault, "boat")) == (
        ["c/Ana.md", "c/people/Mara.md"],
        ["Ana.md"],
    )
    tell("The green hill.", "/replace blue with teal", at=other)
    tell("The grey sea.", "/forget pilot", "yes", "/forget green hill", "yes")
    tell("The white owl.", at=other)
    assert "correction" not in tell() + tell(at=other)
    told = ["The grey sea.", "The red door.", "The teal boat.", "The white owl."]
    assert stories(home) == stories(other) == told
    for folder in (home, other, vault):
        assert files_holding(folder, "green hill") + files_holding(folder, "Mara") == []


def test_the_x_card_and_its_undo_reach_the_other_home(other, vault, tell, home):
    tell("The green hill.")
    tell(at=other)
    tell("/x card")
    tell(at=other)
    assert files_holding(vault, "green hill") == []
    tell("/undo")
    tell(at=other)
    assert "The green hill." in stories(other)
    assert files_holding(vault, "green hill") == ["Ana.md"]


def test_two_homes_that_played_apart_keep_both_evenings(other, vault, tell, home):
    path = vault / "c" / "Ana.md"
    tell(at=other)
    before = path.read_bytes()
    tell("The green hill.")
    path.rename(path.with_name("Ana.sync-conflict-20270102-101112-ABCDEFG.md"))
    path.write_bytes(before)
    (hidden := vault.with_name("away")).mkdir()
    copy = shutil.move(next(vault.rglob("*conflict*")), hidden)
    tell("The grey sea.", at=other)
    shutil.move(copy, path.parent)
    tell(at=other), tell(), tell(at=other)
    assert stories(home) == stories(other)
    assert {"The green hill.", "The grey sea."} < set(stories(home))
    assert path.read_text("utf-8").count("The gre") == 2


@pytest.mark.parametrize("released", [False, True])
def test_another_records_journal_is_left_alone(vault, tell, companion, tmp_path, released):
    if released:
        shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2/The-Pass", vault / "c")
    else:
        tell("The red door.")
    before = (vault / "c" / "Ana.md").read_bytes()
    companion("vault", vault, COMPANION_HOME=str(new := tmp_path / "new"))
    vault.rename(tmp_path / "unplugged")
    tell("The blue boat.", at=new)
    (tmp_path / "unplugged").rename(vault)
    assert "another record's" in tell(at=new)
    assert (vault / "c" / "Ana.md").read_bytes() == before
    assert (files_holding(vault / "c-2", "boat"), stories(new)) == (["Ana.md"], ["The blue boat."])


@pytest.mark.parametrize(
    ("old", "new"),
    [("c", "Games/The ford"), ("c/Ana.md", "c/Diary.md"), ("c/Ana.md", "Inbox/Ana’s (own).md")],
)
@pytest.mark.parametrize("in_play", [False, True])
def test_a_moved_file_is_kept_where_the_player_put_it(vault, tell, play, home, old, new, in_play):
    tell("The red door.", "/remember Mara, a pilot", "/export", "The blue boat.")
    playing = play("--campaign=c") if in_play else None
    (vault / new).parent.mkdir(exist_ok=True)
    (vault / old).rename(vault / new)
    before, path = names_in(vault), vault / new / "Ana.md" if old == "c" else vault / new
    path.write_text(path.read_text("utf-8").replace("blue", "grey"), "utf-8")
    playing = playing or play("--campaign=c")
    playing.send("Dawn.")
    assert (names_in(vault), files_holding(vault, "Dawn")) == (before, [path.name])
    assert "The grey boat." in stories(home)
    assert (path.parent / path.read_text("utf-8").split("](")[1].split(")")[0]).is_file()
    assert "It is erased" in str(playing.send("/forget red door", "yes"))
    assert files_holding(vault, "red door") == []


def test_moved_files_go_into_a_backup_and_home_again(vault, tell, companion, home, tmp_path):
    tell("The red door.")
    (vault / "Diary").mkdir()
    (vault / "Diary" / "Monday.md").write_text("Private.")
    path = (vault / "c" / "Ana.md").rename(vault / "Diary" / "Ana.md")
    (vault / "c").rmdir()
    path.write_text(path.read_text("utf-8") + "My own.\n", "utf-8")
    companion("backup", tmp_path / "b.zip")
    companion("restore", tmp_path / "b.zip", COMPANION_HOME=str(tmp_path / "new"))
    assert files_holding(tmp_path / "new", "My own") == ["Ana.md"]
    companion("vault", "--home")
    assert (files_holding(home, "My own"), names_in(vault)) == (["Ana.md"], ["Diary/Monday.md"])


@pytest.mark.parametrize("link", ["[About Mara](Mara%20V.md)", "[[Mara V|About Mara]]"])
def test_a_note_that_is_renamed_with_its_links_doubles_no_caption(vault, tell, link):
    tell("/remember Mara, a pilot")
    (vault / "c/people/Mara.md").rename(vault / "c/people/Mara V.md")
    path = vault / "c" / "Ana.md"
    path.write_text(path.read_text("utf-8").replace("[About Mara](people/Mara.md)", link), "utf-8")
    tell("/eulogy for Mara", "Gone.")
    assert path.read_text("utf-8").count("About Mara") == 1
    assert (
        files_holding(vault / "c/people", "Gone.") == names_in(vault / "c/people") == ["Mara V.md"]
    )


def test_a_copied_folder_is_named_once_and_cleaned(vault, tell, companion):
    tell("The red door.", "/remember Mara, a pilot", "/export", "/export html", "The blue boat.")
    copy = shutil.copytree(vault / "c", vault / "Archive" / "c 2026")
    shutil.copytree(vault / "c", vault / ".trash" / "c")
    assert (str(copy) in tell(), "copy" in tell()) == (True, False)
    (copy / "Ana.md").write_text(
        (copy / "Ana.md").read_text("utf-8").replace("blue", "grey"), "utf-8"
    )
    assert f"{copy / 'Ana.md'} is a copy, with words" in tell()
    assert "grey boat" in companion("search", "grey").stdout
    assert "It is erased" in tell("/forget red door", "yes", "/forget pilot", "yes")
    assert files_holding(vault, "red door") + files_holding(vault, "Mara") == []
    assert (list(vault.rglob("Mara*")), files_holding(vault, "grey boat")) == ([], ["Ana.md"])


def test_an_undone_death_and_the_x_card_reach_every_copy(vault, war, companion):
    playing, folder = play_two_turns(war), vault / "War"
    in_editor = (folder / "Ana.md").read_text("utf-8")
    shutil.copy(folder / "Ana.md", folder / "Ana (conflicted copy).md")
    (folder / "people" / "Kettle.md").rename(vault / "Our Kettle.md")
    with (folder / "Bo.md").open("a") as file:
        file.write("Elias Thorn deserved better.\n")
    while "Ana.md" in files_holding(vault, "Elias Thorn"):
        playing.send("/undo")
    assert f"The words may still be in {folder / 'Bo.md'}." in playing.said
    (folder / "Ana.md").write_text(in_editor.replace("held the door", "was Elias to us"), "utf-8")
    playing.send("/export", "/x card")
    assert (files_holding(vault, "Elias"), companion("search", "elias").stdout) == (["Bo.md"], "")
    assert files_holding(vault, "counted stairs") == []


def wait_in_the_first_export(folder):
    make = exports._content

    def slowly(*arguments):
        content = make(*arguments)
        (folder / "made").touch()
        while not (folder / "go on").exists():
            time.sleep(0.01)
        return content

    exports._content = slowly


def start_export(folder, *arguments, **environment):
    """Returns a function that lets it finish."""
    folder.mkdir()
    prepare = partial(wait_in_the_first_export, folder)
    process = program.start(["export", *arguments], environment, prepare=prepare)
    while not (folder / "made").exists():
        time.sleep(0.01)

    def finish():
        (folder / "go on").touch()
        with process.stdin, process.stdout:
            assert process.wait(60) == 0

    return finish


def test_an_export_under_way_does_not_print_what_is_forgotten_meanwhile(vault, tell, tmp_path):
    tell("The red door.", "The blue boat.")
    finish = start_export(tmp_path / "flags", "--format=html")
    assert "It is erased" in tell("/forget red door", "yes")
    finish()
    assert files_holding(vault, "red door") == []
    assert "chronicle.html" in files_holding(vault, "blue boat")


@pytest.mark.parametrize("kind", exports.FORMATS)
@pytest.mark.parametrize("other", ["vault first"], indirect=True)
def test_another_homes_book_is_named_and_then_cleaned_by_it(other, vault, tell, companion, kind):
    book = Path(companion("export", "--format", kind).stdout.strip())
    book = book.rename(vault / book.name)
    assert f"may still be in {book}" in tell("/forget red door", "yes", at=other)
    tell()
    assert ("red door" in text_of(book), "blue boat" in text_of(book)) == (False, True)


def test_a_conflicted_copy_of_a_table_is_named_and_not_drawn(vault, companion, tell):
    (vault / "tables").mkdir()
    (vault / "tables" / "tides.md").write_text("# Tides\n\n- High\n")
    (vault / "tables" / "tides.sync-conflict-20270102-101112-ABCDEFG.md").write_text(
        "# Tides\n\n- Low\n"
    )
    drawn = companion("draw", "tides")
    assert ("High" in drawn.stdout, "tides.sync-conflict" in drawn.stderr) == (True, True)
    assert "conflicted copy" in tell("/draw tides")
