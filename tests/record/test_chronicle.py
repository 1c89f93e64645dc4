import json
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.books import MARKUP, Page, play_two_turns
from tests.support.playing import journal, query


@pytest.fixture
def export(companion):
    def run(*arguments):
        result = companion("export", *arguments)
        assert result.returncode == 0, result.stderr
        return Path(result.stdout.strip()).read_text(encoding="utf-8")

    return run


@pytest.fixture
def two_turns(war):
    return play_two_turns(war)


def test_the_chronicle_has_every_part(two_turns, export, tmp_path):
    out = tmp_path / "out" / "our war.md"
    story, rest = export("--out", out).split("## What was learned of the Enemy")
    learned, fallen = rest.split("## The roll of the fallen")
    assert story.startswith('---\ntitle: "War"\ngame: "True Believer"\nplayers: ["Ana", "Bo"]\n')
    assert "**Magpie** · ~~7~~ 7 8 8 9 0 · Played by Bo. Lives, with 5 Digits left." in story
    assert "He held the door. *—\u00a0Bo*" in fallen
    assert "(our%20war-map.svg)" in story
    assert "A letter in our own script." in learned
    for words in (
        "# Ladder",
        "He counted stairs.",
        "# Elias Thorn",
        "He held the door.",
        "Ben Scerri",
    ):
        assert fallen.count(words) == 1
    assert "[Turn 1: Kettle](#turn%201%20kettle)" in fallen
    assert "<b>&" in "".join(
        ElementTree.parse(out.with_name("our war-map.svg")).getroot().itertext()
    )


def test_the_page_stands_alone_and_its_links_lead_somewhere(two_turns, export):
    source = export("--format", "html")
    page = Page(source)
    assert "svg" in page.tags
    assert not page.tags & {"script", "link", "img"}
    assert "<s>7</s><b>7</b><b>8</b>" in source.replace("\n", "")
    assert len(set(page.values("id"))) == len(page.values("id"))
    assert {f"#{each}" for each in page.values("id")} > set(page.values("href")) > {"#memorial"}
    assert "Oda" not in source
    assert "<li>Turn 1, sector 5, won: &lt;b&gt;&amp;</li>" in source


def test_json_has_everything_but_a_living_true_name(two_turns, export):
    source = export("--format", "json")
    content = json.loads(source)
    texts = {entry["number"]: entry["text"] for entry in content["entries"]}
    kettle = content["fallen"][-1]
    assert (kettle["name"], kettle["true_name"]) == ("Kettle", "Elias Thorn")
    assert [texts[number] for number in kettle["eulogies"]] == ["He held the door."]
    assert content["map"]["marks"][0]["symbol"] == "<b>&"
    assert "Oda" not in source
    manual = (Path(__file__).parents[2] / "docs" / "chronicle.md").read_text(encoding="utf-8")
    for key in (*content, *content["entries"][0], *kettle, *content["map"]["marks"][0]):
        assert f"`{key}`" in manual


def test_one_players_story_stays_so_when_it_is_refreshed(two_turns, export, home):
    part = export("--player", "bo", "--story-only")
    assert "Mud to the knees." not in part
    assert part.index("### Turn 1: Kettle") < part.index("He held the door.")
    assert "rolled" in export()
    two_turns.send("/forget frozen canal", "yes")
    refreshed = (home / "journals/War/chronicle-story-of-Bo.md").read_text(encoding="utf-8")
    assert "A frozen canal." in part
    for words in ("A frozen canal.", "Mud to the knees.", "rolled"):
        assert words not in refreshed


def test_a_long_gap_starts_an_evening_with_the_turn_that_was_waiting(two_turns, export, home):
    ((number,),) = query(home, "SELECT id FROM entries WHERE text = 'Turn 2: Magpie'")
    query(home, "UPDATE entries SET at = '2020-03-01T23:50:00+00:00' WHERE id <= ?", number)
    query(home, "UPDATE entries SET at = '2020-03-02T19:00:00+00:00' WHERE id > ?", number)
    assert "## The second evening\n\n*2 March 2020*\n\n### Turn 2: Magpie" in export()


def test_an_old_answer_with_no_question_keeps_its_caption(two_turns, export, home):
    query(home, "UPDATE entries SET asked = NULL")
    assert "*The war, here and now:* Mud to the knees. *—\u00a0Ana*" in export()
    entries = json.loads(export("--format", "json"))["entries"]
    assert {entry["question"] for entry in entries} == {None}


def test_a_dealt_prompt_stands_once_over_its_answer(play, export, home):
    playing = play("free")
    playing.send("/prompt", "It was my sister's.")
    ((dealt,),) = query(home, "SELECT text FROM entries WHERE kind = 'draw'")
    text = Page(export("--format", "html")).text
    assert text.count(dealt) == 1
    assert text.split(dealt)[1].strip().startswith("It was my sister's.")


def test_a_turn_that_nobody_played_has_no_heading(war, export):
    playing = war().until("scene")
    playing.send("Mud.")
    playing.until("dice-count").send("1", "1")
    playing.until("scene").send("/note Buy dice.")
    assert playing.state["turn"] == 2
    for line in ("/status", "/end the war"):
        playing.send(line)
        for kind in ("md", "html", "json", "lonelog"):
            assert set(re.findall(r"Turn (\d):", export("--format", kind))) == {"1"}


def test_each_link_finds_its_heading_in_obsidian_and_on_github(play, export):
    playing = play("free")
    for name in ("Mara", "O'Neill", "Credits"):
        playing.send("/scene At [[The Mill|the mill]]: 50% #1?", f"/eulogy for {name}", "Gone.")
    markdown = export()
    html = MarkdownIt().render(markdown)
    anchored = dict(re.findall(r'<a name="(.*)"></a>\n\n#+ (.*)', markdown))
    headings = re.findall("(?m)^#+ (.*)", markdown)

    def as_obsidian_reads(text):
        return re.sub(r"[^\w'-]+", " ", text).strip().lower()

    links = [unquote(link.removeprefix("#")) for link in Page(html).values("href")]
    assert len(set(links)) == 6
    for link in links:
        assert next(h for h in headings if as_obsidian_reads(h) == link) == anchored[link]
    assert anchored["credits 2"] == "Credits (2)"


def test_playing_alone_signs_nothing(play, export):
    playing = play("true-believer", "--players", "Player", "--dice", "physical", "--campaign", "B")
    playing.send("1 2 3 4 5 6", "Kettle", "Elias Thorn", "Mud.")
    playing.until("dice-count").send("6", "1 2 3 4 5 6")
    playing.until("eulogy").send("He held the door.")
    assert not re.search(r"Player|—", export("--campaign", "B"))


def test_break_reads_as_a_story(play, export):
    playing = play("break", "--players", "Ana", "--dice", "physical")
    playing.send("full", "she", "2 1 2", "firearms", "3", "1 1 5 5", "Novak", "4 3 6 5", "Ruth")
    playing.send("4 3 6 4", "Finch", "obey", "Pale.", "Cold.", "1", "4 4", "1", "4", "Goodbye.")
    scene = export().split("### ")[1]
    assert "?*\n>\n> Cold.\n" in scene
    assert scene.count("you roll") == scene.partition("Dice:")[2].count("you roll") == 4
    assert scene.count("Dice:") == 1
    assert scene.index("Goodbye.") < scene.index("Dice: As you take aim, you roll 1 · For the shot")


def test_markup_stays_text(play, export):
    name = '"a": <i>[b](c) #'
    playing = play("free", "--campaign", name, "--players", "<u>Al,*Bo*")
    playing.send("/scene <i>[x](y)", MARKUP, f"/note {MARKUP}", "/eulogy for <i>[x](y)", MARKUP)
    _, front_matter, markdown = export().split("---\n", 2)
    assert json.loads(front_matter.splitlines()[0].removeprefix("title: ")) == name
    for page in map(Page, (MarkdownIt().render(markdown), export("--format", "html"))):
        assert page.text.count(MARKUP) == 4
        assert name in page.text
        assert not page.tags & {"script", "img", "i", "u", "strong"}
        assert all(link.startswith("#") for link in page.values("href"))


def test_export_refuses_to_replace_the_record(two_turns, companion, home):
    before = journal(home, "Ana")
    for out, reason in (
        ("War", "a folder"),
        ("companion.db", "the database"),
        ("War/../War/Ana.md", "a player's journal"),
    ):
        result = companion("export", "--out", home / "journals" / out)
        assert result.returncode == 2
        assert reason in result.stderr
    assert journal(home, "Ana") == before
    assert "Choose Ana or Bo" in companion("export", "--player", "Cy").stderr


def test_only_dice_are_called_dice(play, export):
    playing = play("free", "--dice", "physical")
    playing.send("add 3 to rope", "We climbed.", "roll 1d6", "4")
    assert re.findall("<sub>(.*?):", export()) == ["Rope", "Dice"]


@pytest.mark.parametrize("out", ["-", "/dev/stdout"])
def test_the_chronicle_can_be_piped(play, companion, out):
    play("free").send("Zoë climbed.")
    result = companion("export", "--format", "json", "--out", out)
    assert json.loads(result.stdout)["entries"][0]["text"] == "Zoë climbed."


def test_a_name_that_belies_the_format_is_pointed_out(play, companion, tmp_path):
    play("free").send("We climbed.")
    assert "--format html" in companion("export", "--out", tmp_path / "a.html").stderr
    assert companion("export", "--out", tmp_path / "a.html", "--format", "html").stderr == ""
