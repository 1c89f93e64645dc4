"""The reference tables in docs/ come from the code. UPDATE_EXPECTED=1 rewrites them."""

import os
import re
from pathlib import Path

import pytest
from typer.main import get_command

from companion.cli.app import app
from companion.session.commands import ROWS, assets, moves
from companion.session.commands.help import usage

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EVERY_ROW = [*ROWS.values(), *moves.family.rows, *assets.family.rows]


def markdown_table(header, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (header, *rows)]
    first, *rest = (f"| {line} |\n" for line in lines)
    return first + "|---" * len(header) + "|\n" + "".join(rest)


def play_rows():
    for family in dict.fromkeys(row.family for row in EVERY_ROW):
        yield f"**{family}**", "", ""
        for phrase in (row.phrase for row in EVERY_ROW if row.family == family):
            said = "" if phrase.example == usage(phrase) else f'"{phrase.example}"'
            yield f"`{usage(phrase)}`", said, phrase.help


def command_rows(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_rows(command, f"{name} ")
            if not command.invoke_without_command:
                continue
        options = [each for each in command.params if each.param_type_name == "option"]
        arguments = [
            each.name.upper() if each.required else f"[{each.name.upper()}]"
            for each in command.params
            if each not in options
        ]
        flags = ", ".join(f"`{'/'.join(each.opts + each.secondary_opts)}`" for each in options)
        summary = " ".join(command.help.split("\n\n")[0].split())
        yield f"`{' '.join([prefix + name, *arguments])}`", flags, summary


GENERATED = {
    "in play": lambda: markdown_table(("Type", "Say, for example", "Does"), play_rows()),
    "command line": lambda: markdown_table(
        ("Command", "Options", "Does"), command_rows(get_command(app))
    ),
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_docs_are_current_and_their_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    current = re.sub(
        r"(<!-- generated: (.*?) -->\n).*?(?=<!-- end -->)",
        lambda found: f"{found[1]}\n{GENERATED[found[2]]()}\n",
        text,
        flags=re.DOTALL,
    )
    if os.environ.get("UPDATE_EXPECTED"):
        page.write_text(current, encoding="utf-8")
    assert text == current
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists()
