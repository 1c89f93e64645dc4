import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import BadInput
from companion.tables.files import read_file
from companion.tables.formats.markdown import read_markdown, scan_markdown
from companion.tables.library import BUILTIN, Library

SAMPLES = Path(__file__).parents[1] / "cases" / "tables"
CASES = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def pipe(header, *rows):
    rule = "|".join("-" * len(header.split("|")))
    return "".join(f"|{line}|\n" for line in (header, rule, *rows))


def lowest(count, die):
    return [die.faces[0]] * count


def look_up(table, total):
    return Library([]).look_up(table, total, source=lowest).text


@pytest.mark.parametrize(
    ("file", "name", "dice", "total", "text"),
    [
        ("obsidian-lookup", "Morning sky", "1d20", 12, "Fog in the low ground"),
        ("obsidian-nested", "Roadside", "1d6", 3, "A fence lined with 2 scarecrows"),
        ("obsidian-nested", "Roadside", "1d6", 4, "A nest built by a wren"),
        ("obsidian-nested", "Roadside", "1d6", 5, "A quarrel between a wren and a wren"),
        ("solo-toolkit-sections", "delivery", "1d1", 1, "a barge hauling roof slates"),
        ("solo-toolkit-sections", "Cargo", "1d6", 6, "sacks of barley"),
        ("obsidian-nested", "Roadside", "1d6", 6, "A sign for the ferry, painted over twice"),
        ("obsidian-columns", "Boats", "1d3", 3, "Fair Warning"),
        ("obsidian-fate-negative", "obsidian-fate-negative", "4dF", -3, "Stalls are shuttered"),
        ("md-numbered-list", "Overheard at the well", "1d4", 3, "The north bridge hums at night."),
        ("md-side-by-side", "Headwear", "1d8", 5, "Oilskin hood"),
        ("md-multi-column", "Corner shops", "1d6", 3, "Shop: Chandler; Smell: tallow smoke"),
    ],
)
def test_samples(file, name, dice, total, text):
    library = Library([SAMPLES / f"{file}.md"])
    drawn = library.look_up(library.find(name), total, lowest)
    assert (drawn.table, drawn.dice, drawn.text) == (name, dice, text)


@pytest.mark.parametrize(
    ("markdown", "dice", "total", "text"),
    [
        (pipe("d100|x", "01-50|a", "51–00|b"), "1d100", 100, "b"),
        (pipe("d100|x", "01-99|a", "00|b"), "1d100", 100, "b"),
        (pipe("d10|x", "1-9|a", "0|b"), "1d10", 10, "b"),
        (pipe("Roll|x", "11-36|a", "41-66|b"), "d66", 41, "b"),
        (pipe("Roll|x", "2-6|a", "7-12|b"), "2d6", 7, "b"),
        (pipe("2d6|x", "6 or less|a", "7-9|b", "10+|c"), "2d6", 14, "c"),
        (pipe("x|d2", "a|1", "b|2"), "1d2", 2, "b"),
        (pipe("1|a", "2|b"), "1d2", 1, "a"),
        (pipe("d2|Coins", "1|30", "2|40"), "1d2", 2, "40"),
        (pipe("d4|x|d4|x", "1|a|3|c", "2|b|4|d"), "1d4", 3, "c"),
        (pipe("x", "a") + "\n|b|\n<!-- soon -->\n|c|\nA caption.", "1d3", 3, "c"),
        (pipe("x", r"[a](b)<br><b>c</b> \| &amp; <who>"), "1d1", 1, "a c | & <who>"),
        ("> [!note]\n> | x |\n> |---|\n> | a |\n> | b |", "1d2", 2, "b"),
        ("- a\n* b\n  - c\n\n- d\n  e", "1d3", 2, "b; c"),
        ("1. a\n2. b\n\nA note.\n\n3. c", "1d3", 3, "c"),
        ("- 1-3 a\n- 4: b", "1d4", 3, "a"),
        ("-\u00a0a\n\x1b[31m- b\x1b[0m", "1d2", 2, "b"),
        (pipe(" ", "**Hat**", "a", "b"), "1d2", 1, "a"),
        ("- a ^3\n- [ ] b ^f00d12", "1d4", 4, "b"),
        (pipe("Weight|x", "2|a", "1|b"), "1d3", 2, "a"),
        (pipe("dice: 2d2kh1|x", "1|a", "2|b", "^id| "), "2d2kh1", 2, "b"),
        (pipe("dice: 1d2!|x", "1|a", "2+|b"), "1d2!", 9, "b"),
        ("- `dice: 2d4+1|noform` [[Far/Mill#Loft]][^1]", "1d1", 1, "3 Mill Loft"),
        ("- 10 coins\n- 20 coins", "1d2", 2, "20 coins"),
        ("# x (2d2)\n- a\n- b\n- c", "2d2", 4, "c"),
        ("".join(f"- item {n}\n" for n in range(1, 67)), "1d066", 7, "item 7"),
    ],
)
def test_ways_to_write_a_table(markdown, dice, total, text):
    [table] = read_markdown(markdown, "file")
    assert (table.dice, look_up(table, total)) == (dice, text)


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        (pipe("d6|x", "1-2|a", "4-6|b"), "line 4: .* no row covers 3 "),
        (pipe("d6|x", "1-2|a", "3-4|b"), "line 4: .* no row covers 5 to 6 "),
        (pipe("d6|x", "1-3|a", "3-6|b"), "line 4: .* line 3 also covers 3"),
        (pipe("d4|x", "1-4|a", "5|b"), "line 4: .* 1d4 never gives"),
        (pipe("d2|x", "1|a", "2|`b|c`"), "line 4: .* more cells"),
        (pipe("d2|x", "1|a", "two|b"), 'line 4: "two" is not a number'),
        (pipe("d2|x", "1|a", "2|"), "line 4: .* empty"),
        (pipe("d2|x", "1|", "2|"), "line 3: .* empty"),
        ("---\na: b\n---\n<!--\n-->\n1. a\n3. b", "line 7: .* no row covers 2 "),
        (pipe("dice: lots|x", "1|a"), "line 1: .* names no dice"),
        (pipe("dice: 1d2;1d2|x", "1-2;1|a", "3;2|b"), "line 4: .* faces for each die"),
        (pipe("dice: 1d6;1d6|x", "1-6;1-5|a", "1-5;6|b"), "line 3: .* no row covers 66 "),
        ("- 1-2 a\n- b\n- 4 c", "line 2: The other rows start with a number"),
        ("# x (d6)\n- a\n- b", "line 2: .* 2 rows, but 1d6 needs 6"),
        ("|d2|x|\n|1|a|\n|2|b|", "line 1: .* under the header"),
    ],
)
def test_faults_name_file_and_line(markdown, message):
    with pytest.raises(BadInput, match=f"file, {message}"):
        read_markdown(markdown, "file")


def test_wordings_keep_their_blanks():
    text = "# Words\nProse.\n## roll-d10\n- *Go*, {nickname} {_a_}.\n## end\nProse.\n- a\n- b"
    found = {table.name: [row.text for row in table.rows] for table in read_markdown(text, "x")}
    assert found == {"roll-d10": ["Go, {nickname} {_a_}."], "end": ["a", "b"]}


def test_every_table_has_a_name_of_its_own():
    text = "# x\n" + pipe("a", "b") + pipe("c", "d") + "\n" + pipe("d1|Name|d1|Job", "1|Bo|1|cook")
    assert [table.name for table in read_markdown(text, "file")] == ["x", "x 2", "Name", "Job"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    text = "---\ntags:\n- x\n---\n# Café\n" + pipe("d2|x", "1–2|crème")
    (tmp_path / "a.md").write_bytes(text.replace("\n", line_end).encode(encoding))
    [table] = read_file(tmp_path / "a.md")
    assert (table.name, look_up(table, 2)) == ("Café", "crème")


PIECES = [*"|||\n\n\n-#>016 a", "|-|-|\n", "|-|\n", "\n- ", "\n1. ", "d6", "6+", "00", "<!---->"]
PIECES += ["\n^a\n", " ^2", "{a}", "\n# a\n", "`dice: ", "[[#^a]]`", "1d4`", "---\n", "**", ": "]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from([0, 1]))
def test_any_text_gives_faults_or_tables_that_can_be_drawn(text, has_header):
    for table in scan_markdown("|d2|x|\n|-|-|\n" * has_header + text, "file"):
        assert table.faults or table.rows_for(Library([]).draw(table, lowest).total)


@given(st.sampled_from(sorted(CASES)), st.data())
def test_a_damaged_file_of_any_format_is_drawn_or_refused(tmp_path_factory, name, data):
    content = (SAMPLES / name).read_bytes()
    for _ in range(3):
        at = data.draw(st.integers(0, len(content)))
        junk = data.draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2))
        content = content[:at] + junk + content[at + data.draw(st.integers(0, 4)) :]
    path = tmp_path_factory.mktemp("damaged") / name
    path.write_bytes(content)
    library = Library([path])
    for listed in library.names():
        table = library.find(listed)
        with suppress(BadInput):  # A limit.
            assert "\x02" not in library.draw(table, lowest).text


@pytest.mark.parametrize(
    ("markdown", "names"),
    [
        ("Ash\nElm\n", ["file"]),
        ("# Notes\nOne sentence.\n\nAnd another.", []),
        ("# Trees\nPick one.\n## Tall\nAsh\nElm\n## Low\nBox", ["Tall", "Low"]),
        ("# About\n**By:** me\n**For:** you\n**On:** paper\n# Trees\n- Ash", ["Trees"]),
        ("# Inn\n**Food**\n- pie\n\n**Drink (d1)**\n- ale", ["Food", "Drink"]),
        ("- pie\n\n^hot-food\n\n- ale\n\n^drink", ["hot food", "drink"]),
        ("# Bog\n## Sight\n- a\n# Hill\n## Sight\n- b", ["Bog Sight", "Hill Sight"]),
    ],
)
def test_what_counts_as_a_table_and_what_it_is_called(tmp_path, markdown, names):
    (tmp_path / "file.md").write_text(markdown)
    assert Library([tmp_path]).names() == names


def test_the_library_follows_the_folder(tmp_path):
    library = Library([tmp_path, BUILTIN / "weather.md"])
    assert library.names() == ["Weather"]
    (tmp_path / "bad.md").write_bytes("- погода".encode("cp1251"))
    (tmp_path / "mine.md").write_text("# weather\n- ash\n# Old-roads\n- mud\n# Gap\n1. a\n3. b")
    assert library.names() == ["weather", "Old-roads"]
    drawn = library.draw(library.find("WEATHER"), lambda count, die: [1])
    assert (drawn.text, drawn.total, drawn.faces) == ("ash", 1, (1,))
    assert library.find("old roads").name == "Old-roads"
    for name, message in [("wether", 'mean "weather"'), ("bad", "UTF-8"), ("gap", "line 7")]:
        with pytest.raises(BadInput, match=message):
            library.find(name)
    (tmp_path / "mine.md").unlink()
    assert library.names() == ["Weather"]


def test_one_name_in_two_files_asks_which(tmp_path):
    for file in "ab":
        (tmp_path / f"{file}.md").write_text(f"# Weather\n- {file}")
    library = Library([tmp_path, BUILTIN / "weather.md"])
    assert [library.find(name).rows[0].text for name in library.names()] == ["a", "b"]
    with pytest.raises(BadInput, match=r'Which table: "Weather \(a\)" or "Weather \(b\)"'):
        library.find("weather")


def test_add_list_and_draw(companion, tmp_path):
    assert companion("tables", "add", SAMPLES / "md-side-by-side.md").stdout == "Added Headwear.\n"
    assert {"name": "Headwear", "dice": "1d8"} in json.loads(
        companion("tables", "list", "--json").stdout
    )
    drawn = json.loads(companion("draw", "headwear", "--total=8", "--json").stdout)
    assert drawn == {"table": "Headwear", "dice": "1d8", "total": 8, "text": "Bee veil"}
    (tmp_path / "md-side-by-side.md").write_text("- other")
    assert "already there" in companion("tables", "add", tmp_path / "md-side-by-side.md").stderr


def test_draw_from_a_file(companion):
    drawn = companion("draw", "--from", SAMPLES / "obsidian-lookup.md", "--total=20")
    assert drawn.stdout == "Morning sky, 20 on 1d20: Hail the size of peas\n"
    unsure = companion("draw", "--from", SAMPLES / "obsidian-columns.md")
    assert unsure.returncode == 2
    assert "Inns, Boats or Dogs" in unsure.stderr


@pytest.mark.parametrize("command", ["tables check", "tables add", "draw --from"])
def test_a_faulty_file_is_refused(companion, home, command):
    result = companion(*command.split(), SAMPLES / "bad-gap.md")
    assert (result.returncode, home.exists()) == (2, False)
    assert 'bad-gap.md, line 7: "Garden pests" has a gap: no row covers 13' in result.stderr
