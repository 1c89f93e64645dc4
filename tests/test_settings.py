"""The settings file, as people save and edit it."""

import json

import pytest

from companion.errors import BadInput
from companion.settings import Settings, load_settings, save_settings

CLEAN = '{"wake_word": "sergeant", "speed": 1.25, "volume": 0.5, "voice": "Amélie"}'
MEANT = Settings(wake_word="sergeant", speed=1.25, volume=0.5, voice="Amélie")


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(each) for each in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        f"// Mine\r\n{CLEAN[:-1]}, }}\r\n".encode(),
        CLEAN.replace("1.25", '"1,25"').encode(),
        CLEAN.replace("0.5", '"0,5"').encode(),
        CLEAN.replace("sergeant", " Sergeant. ").encode(),
        CLEAN.replace("wake_word", "Wake word").encode(),
        CLEAN.replace("{", '{"microphone": null, ').encode(),
    ],
)
def test_an_edited_file_means_the_same(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    assert load_settings(tmp_path / "settings.json") == MEANT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"voice": “Amy”}', "line 2"),
        ('{"speed": "fast"}', "number from 0.5"),
        ('{"speed": NaN}', "number from 0.5"),
        ('{"volume": 0}', "volume must be a number from 0.25 to 2"),
        ('{"volume": "loud"}', "volume must be a number"),
        ("[" * 2000, "not JSON"),
    ],
    ids=["curly quotes", "a word", "no number", "silent", "a word for a volume", "nested"],
)
def test_a_fault_is_named(tmp_path, text, cause):
    (tmp_path / "settings.json").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=cause):
        load_settings(tmp_path / "settings.json")


def test_saving_keeps_a_later_versions_setting_and_replaces_a_respelled_one(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"Speed": 2, "later": [1]}')
    save_settings(path, MEANT)
    assert load_settings(path) == MEANT
    assert json.loads(path.read_bytes())["later"] == [1]


def test_a_device_with_an_emoji_in_its_name_is_remembered(tmp_path):
    chosen = Settings(microphone="Ana's 🎧", speaker="𠮷田")
    save_settings(tmp_path / "settings.json", chosen)
    assert load_settings(tmp_path / "settings.json") == chosen
