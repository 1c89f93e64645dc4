import pytest

from tests.support.playing import files_holding
from tests.support.speech import ESPEAK, recording

pytestmark = pytest.mark.slow
WAR = ("play", "true-believer", "--players", "Ana", "--dice", "physical", "--seed", 1)
SILENT = ("--no-voice", "--no-speak")


def enlisted(terminal):
    screen = terminal(*WAR, *SILENT)
    screen.shows("Serial Number")
    screen.enter("1 2 3 4 5 6", then="Nickname")
    screen.press("Kettle", "Enter")
    screen.enter("Elias Thorn", then="Where is Kettle")  # typed ahead of its question
    return screen


def test_hidden_entry_history_completion_and_drawings(terminal, home):
    screen = enlisted(terminal)
    screen.press("Up")
    screen.shows("doing there?\n> Kettle")
    screen.press("C-c", "/draw we", "Tab")
    screen.shows("> /draw Weather")
    screen.press("C-c")
    assert "[1] [2] [3] [4] [5] [6]" in screen.enter("/map", then="The Enemy")
    screen.press("C-c")
    assert "Elias" not in screen.shows("exit status 0")
    assert files_holding(home, "Elias", skip_database=True) == []


def test_undoing_a_death_clears_the_name_from_the_screen_and_the_history(terminal):
    screen = enlisted(terminal)
    screen.press(*["Enter"] * 3, "6", "Enter", "1 2 3 4 5 6", *["Enter"] * 20)
    screen.shows("Who was Elias Thorn")
    screen.enter("Elias held the door.", then="Ana spoke for")
    screen.press(*["/undo", "Enter"] * 2)
    screen.enter("/recap", then="fell in Kettle's place")
    screen.press("Up", "Up")
    screen.shows("> Seven-Seven")
    screen.press("C-c", "C-d")
    assert "Elias" not in screen.shows("exit status 0")


def test_safety_tools_take_one_key(terminal, home):
    screen = terminal("play", "free", *SILENT)
    screen.enter("The gallows creak.", then="> The gallows creak.\n")
    screen.press("F2")
    assert "gallows" not in screen.shows("That is struck.")
    screen.press("half typed", "F4")
    screen.shows("Veiled.")
    screen.shows("> half typed")
    screen.press("C-c", "F5")
    screen.shows("erase that for good?")
    screen.enter("yes", then="It is erased")
    screen.press("F3")
    screen.shows("Paused.")
    assert files_holding(home, "gallows") == []


def test_a_story_may_hold_a_latin_1_byte_and_new_lines(terminal, companion):
    screen = terminal("play", "free", *SILENT)
    screen.enter("The first day.", then="> The first day.\n")
    screen.press("-H", *b"caf\xe9".hex(" ").split())
    screen.press("C-o", "by night", "Enter", "/quit", "Enter")
    screen.shows("exit status 0")
    assert "café by night" in " ".join(companion("journal").stdout.split())


def test_without_audio_devices_it_says_so_and_plays_by_keyboard(terminal, monkeypatch, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.default { type pulse }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    screen = terminal(*WAR)
    screen.shows("Serial Number")
    shown = " ".join(screen.enter("1 2 3 4 5 6", then="Nickname").split())
    assert "Play goes on without sound." in shown
    assert "Play goes on by keyboard." in shown


@pytest.mark.audio
def test_a_recogniser_that_always_dies_leaves_the_keyboard(terminal, monkeypatch, tmp_path):
    crash = "import os, sys\nif 'Recogniser' in sys.orig_argv[-1]: os._exit(1)\n"
    (tmp_path / "sitecustomize.py").write_text(crash)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    said = recording(tmp_path / "said.wav", ["Roll for me."], ESPEAK)
    screen = terminal(*WAR, "--no-speak", "--audio", said)
    assert "Listening has stopped for good" in screen.shows("Play goes on by keyboard.")
    assert "exit status" not in screen.enter("1 2 3 4 5 6", then="Nickname")
