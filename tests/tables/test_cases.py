"""Every file in tests/cases/tables and more-tables, against its expected.json."""

import json

import pytest

from companion.errors import BadInput
from companion.tables.cards import read_card
from companion.tables.checking import check_file
from companion.tables.library import Library
from tests.tables.test_tables import SAMPLES, lowest

CASES = [
    pytest.param(folder / file, case, id=file)
    for folder in (SAMPLES, SAMPLES.with_name("more-tables"))
    for file, cases in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items()
    for case in (cases if isinstance(cases, list) else [cases])
]


def wanted(case):
    """The key, the visit and the texts of each look-up."""
    for total, texts in case.get("rolls", {}).items():
        yield int(total), 1, texts if isinstance(texts, list) else [texts]
    for card, text in case.get("cards", {}).items():
        yield read_card(card), 1, [text]
    for total, texts in case.get("visits", {}).items():
        yield from ((int(total), visit, [text]) for visit, text in enumerate(texts, 1))


@pytest.mark.parametrize(("path", "case"), CASES)
def test_case(path, case):
    if "error" in case:
        with pytest.raises(BadInput, match=case["error"].split(" (")[0]):
            check_file(path)
        return
    library = Library([path])
    part = case.get("table_contains", "")
    (name,) = [case["table"]] if case.get("table") else [n for n in library.names() if part in n]
    table = library.find(name)
    assert table.dice == case.get("dice", table.dice)
    for key, visit, texts in wanted(case):
        result = library.look_up(table, key, lowest, visit).text.lower()
        assert [text for text in texts if text.lower() not in result] == []
        assert [text for text in case.get("absent", ()) if text.lower() in result] == []
