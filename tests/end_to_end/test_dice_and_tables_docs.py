import re
from pathlib import Path

import pytest

from companion.tables.formats.markdown import read_markdown

DOCS = Path(__file__).parents[2] / "docs"
DICE, TABLES = ((DOCS / page).read_text(encoding="utf-8") for page in ("dice.md", "tables.md"))


@pytest.mark.parametrize("page", [DICE, TABLES], ids=["dice", "tables"])
def test_commands_print_what_the_page_shows(companion, page):
    examples = re.findall(r"^\$ companion (.*)\n((?:[^$`].*\n)+)", page, re.M)
    assert examples
    for arguments, shown in examples:
        result = companion(*arguments.split())
        assert result.stdout + result.stderr == shown


def test_the_example_file_is_sound():
    tables = read_markdown(TABLES.split("```markdown")[1].split("```")[0], "example")
    assert {table.name: table.dice for table in tables} == {"On the road": "1d6", "Rumours": "1d2"}
