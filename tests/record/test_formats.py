"""The EPUB, the PDF and Lonelog, and what holds for every format."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from companion.record.chronicle.exports import FORMATS
from tests.support.books import MARKUP, play_two_turns, text_of, tool
from tests.support.playing import query


@pytest.fixture
def export(companion):
    def run(kind, *arguments):
        if kind == "pdf":
            pytest.importorskip("typst")
        result = companion("export", "--format", kind, *arguments)
        assert (result.returncode, result.stderr) == (0, "")
        return Path(result.stdout.strip())

    return run


@pytest.fixture
def without_typst(tmp_path):
    """The environment of a fresh process in which typst cannot be imported."""
    (tmp_path / "typst.py").write_text("raise ImportError")
    return {"PYTHONPATH": str(tmp_path), "fresh": True}


def test_every_format_has_the_question_and_loses_what_is_forgotten(war, export, home):
    playing = play_two_turns(war)
    ((asked,),) = query(home, "SELECT asked FROM entries WHERE text = 'A frozen canal.'")
    paths = [export(kind) for kind in FORMATS]
    for path in paths:
        text = text_of(path)
        assert "Elias Thorn" in text
        assert "Oda" not in text
        if path.suffix == ".json":
            questions = {each["text"]: each["question"] for each in json.loads(text)["entries"]}
            assert questions["A frozen canal."] == asked
        else:
            assert re.search(rf"{re.escape(asked)}\W+A frozen canal\.", text), path
    playing.send("/forget frozen canal", "yes")
    for path in paths:
        assert "frozen" not in text_of(path)
        assert "Mud to the knees." in text_of(path)


def test_links_and_tags_are_plain_words_in_a_book(play, export):
    play("free").send("/scene The [[Mill]]", "I met [[Mara Voss|Mara]] there. #clue", MARKUP)
    assert "I met [[Mara Voss|Mara]] there. #clue" in text_of(export("md"))
    for kind in ("html", "epub", "pdf", "lonelog"):
        text = text_of(export(kind))
        assert "I met Mara there." in text
        assert "clue" not in text
        assert "The Mill" in text
        assert kind == "lonelog" or MARKUP.replace(" ", "") in text.replace(" ", "")


@pytest.mark.slow
def test_the_epub_passes_epubcheck(war, export):
    play_two_turns(war).send(f"/note {MARKUP} \x07\uffff", "/scene <i>&")
    command = [tool("java"), "-XX:TieredStopAtLevel=1", "-jar", tool("epubcheck")]
    result = subprocess.run([*command, "--failonwarnings", export("epub")], capture_output=True)
    assert result.returncode == 0, result.stderr


def test_the_epub_has_the_map_and_links_between_its_chapters(war, export):
    play_two_turns(war)
    with zipfile.ZipFile(export("epub")) as epub:
        assert b'<img src="map.svg"' in epub.read("front.xhtml")
        links = re.findall(r'href="(.+?)#(.+?)"', epub.read("memorial.xhtml").decode())
        assert links
        assert all(f'id="{key}"' in epub.read(file).decode() for file, key in links)


def test_the_pdf_is_a_book(war, export):
    play_two_turns(war).send(f"/note {'The rain kept on, and so did we. ' * 150}")
    title, credits, contents, *rest = pages = text_of(export("pdf")).split("\f")
    assert "A chronicle of True Believer, told by Ana and Bo" in title
    assert "Ben Scerri" in credits

    def page_of(chapter):
        return int(re.search(rf"{chapter}\W+(\d+)", contents)[1])

    assert "After 1 turn" in pages[page_of("The front") - 1]
    assert "He counted stairs." in pages[page_of("The roll of the fallen") - 1]
    heads = [page.replace(" ", "").lower() for page in pages[page_of("The first evening") :][:2]]
    assert sorted(head[:3] for head in heads) == ["the", "war"]
    assert re.search(r"In memory of Elias Thorn, page.\d", rest[0])


def test_a_campaign_with_no_entries_exports(play, export):
    play("free", "--campaign", "Blank")
    for kind in FORMATS:
        assert "Blank" in text_of(export(kind))


def test_without_typst_a_pdf_is_refused_and_a_stale_one_deleted(
    play, export, companion, without_typst
):
    playing = play("free", "--campaign", "A")
    playing.send("The red door.")
    playing.quit()
    pdf = export("pdf")
    result = companion("export", "--format", "pdf", **without_typst)
    assert result.returncode == 1
    assert result.stderr.strip().endswith("-m pip install typst")
    assert "The red door." in text_of(pdf)
    result = companion(
        "play", "--campaign", "A", input="/export pdf\n/forget\nyes\n", **without_typst
    )
    assert "pip install typst" in result.stdout + result.stderr
    assert not pdf.exists()
    assert f"deleted {pdf}" in result.stdout + result.stderr


def test_lonelog_is_notation_in_code_blocks_among_prose(play, export):
    playing = play("free", "--campaign", "Mill", "--players", "Ana", "--dice", "physical")
    playing.send("/scene The gate", "Rain.", "I creep ``` past.", "/roll 2d6+1", "3 5", "It works.")
    playing.send("/ask likely Is it locked?", "70", "/clock alarm 4", "/tick alarm", "/set rope 2")
    playing.send("/draw weather", "1 1", "/remember Mara, a smuggler")
    path = export("lonelog")
    assert path.name == "chronicle.lonelog.md"
    _, front_matter, body = text_of(path).split("---\n")
    assert front_matter.startswith('title: "Mill"\nruleset: "Free play"\nplayer: "Ana"\n')
    lines = [line for line in body.splitlines() if line]
    assert lines.pop(2).startswith("*Date: 2")
    assert lines.pop(13).startswith("tbl: Weather 2 -> ")
    assert lines == [
        "# Mill",
        "## Session 1",
        "### S1 *The gate*",
        "Rain.",
        "```lonelog",
        "@ I creep ``` past.",
        "d: 2d6+1 (3 and 5, plus 1) -> 9",
        "=> It works.",
        "? Is it locked?",
        "d: d100=70 (likely) -> Yes, but",
        "[Clock:Alarm 0/4]",
        "[Clock:Alarm 1/4]",
        "[PC:Rope 2]",
        "```",
        "*About Mara*",
        "Mara, a smuggler",
        "```lonelog",
        "[N:Mara]",
        "```",
    ]


@pytest.mark.parametrize("linked", ["journals", "journals/War"])
def test_exports_behind_a_symbolic_link_are_written_again(war, export, home, tmp_path, linked):
    war().quit()
    (home / linked).symlink_to(shutil.move(home / linked, tmp_path / "elsewhere"))
    playing = war()
    playing.send("1 2 3 4 5 6", "Kettle", "Elias Thorn", "The red door.")
    playing.until("dice-count").send("6", "1 2 3 4 5 6")
    playing.until("eulogy")
    paths = [export("md"), export("epub", "--out", home / "journals" / "book.epub")]
    assert all("Elias" in text_of(path) for path in paths)
    while "death" not in playing.said:
        playing.send("/undo")
    assert not any("Elias" in text_of(path) for path in paths)
    playing.send("/forget red door", "yes")
    assert not any("red door" in text_of(path) for path in paths)


def test_a_copy_outside_the_home_is_named_and_left_alone(play, export, tmp_path):
    playing = play("free")
    playing.send("The red door.")
    path = export("epub", "--out", tmp_path / "gift.epub")
    playing.send("/forget", "yes")
    assert f"{path} still holds" in playing.said
    assert "red door" in text_of(path)


def test_export_in_play_takes_each_format(play, home):
    playing = play("free", "--campaign", "A")
    playing.send("The red door.", "/export EPUB", "/export lonelog")
    for name in ("chronicle.epub", "chronicle.lonelog.md"):
        assert "red door" in text_of(home / "journals" / "A" / name)
    assert "epub, pdf or lonelog" in playing.refuse("/export docx")


def test_an_export_is_left_alone_when_only_later_words_are_taken_back(play, export):
    playing = play("free")
    playing.send("The red door.")
    path = export("md")
    playing.send("The blue boat.", "The green hill.", "/forget", "yes")
    assert "red door" in text_of(path)
    assert "blue boat" not in text_of(path)
