"""Talking over the companion, and losing devices, through the virtual microphone and speaker."""

import os
import queue
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.playing import journal
from tests.support.speech import recording
from tests.support.talking import words
from tests.support.tone_model import ToneModel

pytestmark = pytest.mark.audio
STORY = "We crossed the river at dawn, and the mist lay so thick that nobody could see. " * 8
PROGRAM = """
import os, queue, subprocess, sys, time
from pathlib import Path
from tests.support.phrases import COMMANDS, IN_A_STORY
from companion.phrases import *
from companion.ports import *
from companion.settings import Settings
from companion.understanding import *
from companion.voice.hearing.listener import ThreadedListener
from companion.voice.speech.speaker import QueuedSpeaker
from tests.voice.test_live import child
def utter():
    subprocess.run(["paplay", "-d", "room", "--latency-msec=50", sys.argv[2]], check=True)
def pactl(*arguments):
    subprocess.run(["pactl", *arguments], check=True, stdout=subprocess.DEVNULL)
def show():
    event = inbox.get(timeout=60)
    shown = understand_heard(event, context).meaning if isinstance(event, Heard) else event
    shown = getattr(shown, "phrase", shown)
    print(getattr(shown, "text", shown))
inbox, models = queue.Queue(), Path(sys.argv[1])
speaker = QueuedSpeaker(Path("no-models"), inbox.put)
listener = ThreadedListener(models, inbox.put, speaker, None)
context = Context(Vocabulary(IN_A_STORY), "story")
listener.listen(listening_in(context))
{steps}
listener.close()
speaker.close()
while not inbox.empty():
    show()
"""


def child(parent, module):
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    children = [pid for path in lists for pid in path.read_text().split()]
    return next(int(pid) for pid in children if module in Path(f"/proc/{pid}/cmdline").read_text())


@pytest.fixture
def john(models):
    return models / "piper" / "en_US-john-medium.onnx"


@pytest.fixture
def run(models, john, virtual_audio, tmp_path):
    """Run steps beside a real listener and speaker. Gives all that they delivered."""

    def run(steps, saying, echo=0):
        wav = recording(tmp_path / "said.wav", [saying], john, gap=0.05)
        program = PROGRAM.format(steps=textwrap.dedent(steps))
        result = subprocess.run(
            [sys.executable, "-c", program, models, wav],
            env=os.environ | virtual_audio(echo),
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.splitlines()

    return run


@pytest.mark.parametrize(
    ("echo", "said", "answer"),
    [(0, "Companion, stop.", []), (30, "Off the record.", ["Paused."])],
)
def test_speech_is_interrupted(play, models, john, virtual_audio, tmp_path, echo, said, answer):
    audio = virtual_audio(echo)
    wav = recording(tmp_path / "said.wav", [2.0, said], john)
    chosen = {"COMPANION_MODELS": str(models)}
    playing = play("free", "--players", "Ana,Bo", "--voice", "--speak", **chosen, **audio)
    playing.send(f"/note {STORY}", "/stop", "/recap")
    with audio.record() as speaker:
        while speaker.seconds_of_sound < 1:
            time.sleep(0.1)
        reply = None
        for _ in range(3):  # a busy machine can make the speaker skip, and the echo return
            audio.play(wav)
            with suppress(queue.Empty):
                reply = playing.receive(patience=4)
                break
        assert reply, "it was never heard"
        heard_at = speaker.seconds_of_sound
        speaker.wait_for_quiet(patience=20)
    assert reply["ok"]
    assert playing.said.split()[:1] == answer
    assert speaker.seconds_of_sound - heard_at < (6 if answer else 0.5)


def test_speech_is_captioned_as_it_comes(
    models, home, virtual_audio, tmp_path, terminal, monkeypatch
):
    ToneModel(["xylophone"]).write(home / "models" / "vosk")  # to which any speech is "…"
    (home / "models" / "moonshine").symlink_to(models / "moonshine")
    audio = virtual_audio()
    for name, value in audio.items():
        monkeypatch.setenv(name, value)
    screen = terminal("play", "free", "--no-speak")
    screen.shows("taking down")
    wav = recording(tmp_path / "said.wav", [3.0, *[STORY[:78]] * 4])
    with subprocess.Popen(["paplay", "-d", "room", wav]) as speaking:
        screen.shows("…")
        screen.shows("crossed the river")
        speaking.terminate()
    assert "…" not in journal(home, "Player")


def test_its_own_words_and_tones_are_not_heard(run):
    steps = """
        speaker.say(["Companion, stop.", "X card.", "Pause.", "End story.", "Off the record."], 1)
        for tone in Tone:
            speaker.tone(tone)
        speaker.wait()
        time.sleep(2)
        utter()
        show()
    """
    assert run(steps, "Companion, roll two d six.", echo=50) == ["roll 2d6"]


def test_dictation_goes_on_under_a_short_reply(run):
    steps = """
        import threading
        speaker.say(["The line holds through the night, and the guns fall silent. What then?"])
        speaker.wait()
        threading.Timer(1.5, speaker.say, [["Scratched."]]).start()
        utter()
        show()
    """
    told = "We crossed the river in the morning and nobody could see the other side."
    assert list(map(words, run(steps, told, echo=30))) == [words(told)]


def test_an_answer_may_begin_over_the_end_of_the_question(run):
    steps = """
        numbers = Vocabulary(COMMANDS, Answers(numbers=range(10)))
        context = Context(numbers, needs_wake=True, question=1)
        listener.listen(listening_in(context))
        speaker.say(["The line holds through the night, and the guns fall silent. Where next?"])
        while speaker._jobs or speaker._player.seconds_queued > 0.9:
            time.sleep(0.02)
        utter()
        show()
    """
    assert run(steps, "Sector seven.", echo=30) == ["7"]


def test_closing_delivers_what_was_being_dictated(run):
    (told,) = run("utter()", "The river was cold in the morning.")
    assert words(told) == "the river was cold in the morning"


@pytest.mark.parametrize(
    ("lose", "mend"),
    [
        ('pactl("suspend-sink", "room", "1")', 'pactl("suspend-sink", "room", "0")'),
        (
            'pactl("set-default-source", "speaker.monitor"); '
            'pactl("unload-module", "module-remap-source")',
            'pactl("load-module", "module-remap-source", "source_name=m", "master=room.monitor"); '
            'pactl("set-default-source", "m")',
        ),
    ],
    ids=["stalled", "unplugged"],
)
def test_a_lost_microphone_is_announced_and_found_again(run, lose, mend):
    steps = f"time.sleep(1); {lose}; show(); time.sleep(3); {mend}; show(); utter(); show()"
    assert run(steps, "Companion, roll two d six.") == [
        "The microphone has stopped. Check its plug; typing still works.",
        "The microphone is back.",
        "roll 2d6",
    ]


def test_closing_does_not_wait_for_a_stalled_microphone(run):
    assert run('time.sleep(1); pactl("suspend-sink", "room", "1")', "Unused.") == []


def test_a_dead_recogniser_starts_again_with_the_phrase_kept(run):
    steps = """
        time.sleep(1)
        os.kill(child(os.getpid(), "hearing.recogniser"), 9)
        utter(); show(); show()
    """
    assert run(steps, "Companion, roll two d six.") == [
        "Listening failed and was started again.",
        "roll 2d6",
    ]


def test_a_voice_or_device_that_is_gone_is_announced_once(run):
    steps = """
        gone = Settings(voice="nobody", microphone="Old", speaker="Older")
        listener.configure(gone); show()
        speaker.configure(gone); speaker.say(["One.", "Two."]); speaker.wait()
        speaker.configure(gone); speaker.say(["Three."]); speaker.wait()
    """
    assert run(steps, "Unused.") == [
        'The microphone "Old" is not there. Using the default one.',
        'The voice "nobody" is not installed. Using system.',
        'The speaker "Older" is not there. Using the default one.',
    ]


def test_play_outlives_its_speech_process(play, virtual_audio, home):
    audio = virtual_audio()
    playing = play("free", "--speak", **audio)
    playing.send("/note We crossed the river.", "/stop")
    os.kill(child(playing.process.pid, "speech.engines"), signal.SIGKILL)
    with audio.record() as speaker:
        playing.send("/recap")
        playing.quit()
    assert speaker.seconds_of_sound > 1
    assert "We crossed the river." in journal(home, "Player")
