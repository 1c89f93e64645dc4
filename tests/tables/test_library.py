"""Links, limits, names and the index."""

import json

import pytest

from companion.errors import BadInput
from companion.tables import folder
from companion.tables.library import Library, open_library
from companion.tables.names import Ambiguous
from tests.tables.test_tables import SAMPLES, lowest, pipe


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def drawn(place, name):
    library = Library([place])
    return library.draw(library.find(name), lowest).text


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("- `dice: [[Beasts#^wild]]`", "fox"),
        ("- `dice: 2[[Vault/deep/Beasts.md^Wild]]|noform`", "fox, fox"),
        ("- `dice: 2d1[](../deep/Beasts.md#Wild)`", "fox, fox"),
        ("- `dice: [[Beasts^pets]]|Cat`", "Tib"),
        (
            "- [Tree](oracle_rollable:mine/deep/tree) + [Theme](oracle_rollable:a/b/c)",
            "ash + Theme",
        ),
        ("- Under the [Tree](oracle_rollable:mine/deep/tree)", "Under the ash"),
        ("- See [Tree](mine/oracles/deep/tree)", "See Tree"),
        ("{beasts/wild} by {deep/tree}, {tree}, {noun}", "fox by ash, ash, (noun)"),
        ("- `dice: [[Beasts^tame]]`", "Beasts tame (broken link)"),
    ],
)
def test_links_between_files(tmp_path, row, text):
    beasts = "# Wild\n- fox\n^wild\n# Pets\n" + pipe("Dog|Cat", "Rex|Tib") + "^pets"
    write(tmp_path, {"a/start.md": row, "deep/Beasts.md": beasts, "deep/tree.md": "- ash"})
    assert drawn(tmp_path, "start") == text


@pytest.mark.parametrize("target", ["../private", "{}/private", "alias", "door/private"])
def test_links_never_leave_the_tree(companion, tmp_path, target):
    link = f"- `dice: [[{target.format(tmp_path)}]]`"
    write(tmp_path, {"private.md": "- diary", "mine/start.md": link})
    (tmp_path / "mine/alias.md").symlink_to(tmp_path / "private.md")
    (tmp_path / "mine/door").symlink_to(tmp_path)
    assert drawn(tmp_path / "mine", "start").endswith("(broken link)")
    result = companion("tables", "check", tmp_path / "mine/start.md")
    assert result.returncode == 2
    assert "start.md, line 1: The link to" in result.stderr


def test_a_loop_across_files_is_left_out_but_one_with_a_way_out_is_not(tmp_path):
    write(tmp_path, {"a.md": "- `dice: [[b]]`", "b.md": "- `dice: [[a]]`"})
    write(tmp_path, {"c.md": "- `dice: [[c]]`\n- out"})
    assert Library([tmp_path]).names() == ["c"]
    with pytest.raises(BadInput, match=r"a\.md, line 1: .* endless loop"):
        drawn(tmp_path, "a")
    with pytest.raises(BadInput, match="limit of 20 links deep"):
        drawn(tmp_path, "c")


def test_twenty_links_deep_and_ten_thousand_expansions(tmp_path):
    chain = "".join(f"# t{n}\n- `dice: [[#t{n + 1}]]`\n" for n in range(21)) + "# t21\n- end\n"
    wide = "# full\n- `dice: 10000[[#t21]]`\n# over\n- `dice: 10001[[#t21]]`"
    write(tmp_path, {"a.md": chain + wide})
    assert drawn(tmp_path, "t1") == "end"
    assert drawn(tmp_path, "full").count("end") == 10_000
    for name, limit in [("t0", "20 links deep"), ("over", "10,000 expansions")]:
        with pytest.raises(BadInput, match=limit):
            drawn(tmp_path, name)


def test_a_file_over_twenty_megabytes_is_refused(tmp_path):
    write(tmp_path, {"big.md": "x" * 20_000_001})
    with pytest.raises(BadInput, match="20 MB"):
        drawn(tmp_path, "big")


def test_count_never_repeats_however_rare_a_row(companion, tmp_path):
    file = write(tmp_path, {"a.md": "- common ^99999\n- rare\n- scarce\n- rare"}) / "a.md"
    lines = companion("draw", "--from", file, "--count=3", "--json").stdout.splitlines()
    assert sorted(json.loads(line)["text"] for line in lines) == ["common", "rare", "scarce"]
    assert "only 3 different" in companion("draw", "--from", file, "--count=4").stderr


def test_add_brings_linked_files_and_names_broken_links(companion, home, tmp_path):
    start = "- `dice: [[sub/b]]`\n- `dice: [[gone]]`"
    source = write(tmp_path / "vault", {"a.md": start, "sub/b.md": "- bee", "other.md": "- no"})
    added = companion("tables", "add", source / "a.md")
    assert added.stdout == "Added a.\nIts links need sub/b.md, copied too.\n"
    assert 'line 2: The link to "gone" is broken' in added.stderr
    assert companion("draw", "a", "--total=1").stdout == "a, 1 on 1d2: bee\n"
    write(source, {"c.md": start, "sub/b.md": "- wasp"})
    assert "already there" in companion("tables", "add", source / "c.md").stderr
    assert sorted(path.name for path in home.rglob("*.md")) == ["a.md", "b.md"]


@pytest.mark.parametrize(
    ("said", "names"),
    [("wether", ["Weather"]), ("name", ["Names"]), ("inns", ["Inns (a)", "Inns (b)"])],
)
def test_close_and_colliding_names_are_offered(tmp_path, said, names):
    library = open_library(write(tmp_path, {"a.md": "# Inns\n- x", "b.md": "# Inns\n- y"}))
    with pytest.raises(Ambiguous) as raised:
        library.find(said)
    assert raised.value.names[: len(names)] == names
    assert {"Inns", *names} <= set(library.spoken_names())


def test_every_listed_name_can_be_drawn():
    library = Library([SAMPLES])
    assert len(library.names()) > 10
    for name in library.names():
        assert library.draw(library.find(name), lowest).table == name


def test_a_crowd_of_new_files_can_be_said_at_once(tmp_path):
    library = open_library(write(tmp_path, {f"f-{n}.md": f"# T{n} (d1)\n- x" for n in range(30)}))
    assert {"T29", "f 29", "Weather"} <= set(library.spoken_names())
    write(tmp_path, {"late.md": "# Tides\n- x"})
    assert "Tides" in library.spoken_names()
    assert library.find("f 29").name == "T29"


def test_the_index_spares_reading_and_survives_damage(tmp_path, monkeypatch):
    index = write(tmp_path, {"a.md": "# Inns\n- x"}) / folder.INDEX
    names = open_library(tmp_path).names()
    index.write_bytes(index.read_bytes().replace(b"Inns", b"Bins"))
    assert open_library(tmp_path).names() == names
    read, real = [], folder.read_file
    monkeypatch.setattr(folder, "read_file", lambda path: read.append(path) or real(path))
    assert open_library(tmp_path).names() == names
    assert tmp_path / "a.md" not in read
    index.unlink()
    index.mkdir()  # Can be neither read nor written, even by root.
    write(tmp_path, {"a.md": "# Pubs\n- x"})
    assert open_library(tmp_path).names()[0] == "Pubs"


def test_the_page_shows_what_its_linked_example_gives(companion, home):
    page = (SAMPLES.parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")
    write(home / "tables", {"river.md": page.split("```markdown")[2].split("```")[0]})
    printed = "".join(companion("draw", "crossing", f"--total={n}").stdout for n in (1, 2))
    assert f"```text\n{printed}```" in page


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("wether", "Weather"),
        ("waether", "Weather"),
        ("palces", "Places"),
        ("actoin", "Action"),
        ("factions", ""),
        ("races", ""),
        ("father", ""),
        ("leather", ""),
    ],
)
def test_only_a_likely_slip_gets_a_suggestion(companion, given, meant):
    result = companion("draw", given)
    advice = f'Did you mean "{meant}"?' if meant else "List the tables to see their names."
    assert result.returncode == 2
    assert result.stderr.strip() == f'No table is called "{given}". {advice}'


def test_linked_folders_of_tables_are_read_once_or_named(companion, home, tmp_path):
    vault = write(tmp_path / "vault", {"a/Birds.md": "- heron", "Pond.md": "- `dice: [[Birds]]`"})
    (tmp_path / "tables").mkdir()
    home.mkdir()
    (home / "tables").symlink_to(tmp_path / "tables")
    links = {"mine": vault, "again": vault, "gone": tmp_path / "none", "all": tmp_path}
    for name, target in links.items():
        (home / "tables" / name).symlink_to(target)
    (vault / "loop").symlink_to(vault)
    assert companion("draw", "pond").stdout == "Pond, 1 on 1d1: heron\n"
    listing = companion("tables", "list")
    assert listing.stdout.count("Birds") == 1
    assert "gone is a link that leads nowhere" in listing.stderr
    assert "all leads to a folder above itself" in listing.stderr
    assert companion("tables", "add", vault / "Pond.md").stdout == "Added Pond.\n"
    assert not (home / "tables/Pond.md").exists()
