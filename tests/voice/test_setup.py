import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from companion.sentence_model import SentenceModel
from companion.voice.models.catalogue import MOONSHINE_FILES, NAMES, installed, piper_voices
from companion.voice.models.health import sha256
from companion.voice.models.installer import open_installer
from companion.voice.models.sources import DOWNLOADS, Pinned
from tests.support.hub import Hub
from tests.support.tone_model import ToneModel

pytestmark = pytest.mark.slow
CHECKOUT = Path(__file__).parents[2]
(VOSK,) = DOWNLOADS["vosk"]
DECODER = DOWNLOADS["moonshine"][-1]
CUT = 1 << 23  # bytes: more than the tokenizer, less than either network


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """The only host that these tests can reach."""
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture
def moonshine(hub, models, home):
    """Publishes Moonshine, and gives the folder that it installs to."""
    publish(hub, models, "moonshine")
    return home / "models/moonshine"


@pytest.fixture
def meanings(hub, models, home):
    publish(hub, models, "meanings")
    return home / "models/meanings"


@pytest.fixture
def vosk(tmp_path):
    folder = tmp_path / "mine" / "tones"
    ToneModel(["roll", "dice"]).write(folder)
    return folder


def packed(folder, kind="zip"):
    return shutil.make_archive(folder.parent.parent / "packed", kind, folder.parent)


def publish(hub, models, name):
    hub.files |= {file.path: models / name / file.name for file in DOWNLOADS[name]}


def is_pinned(folder):
    return all(sha256(folder / file.name) == file.sha256 for file in DOWNLOADS[folder.name])


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def test_a_mirror_is_the_only_source(monkeypatch):
    assert [url.startswith("http://127.0.0.1:") for url in VOSK.urls] == [True]
    monkeypatch.delenv("HF_ENDPOINT")
    assert [url.split("/")[2] for url in VOSK.urls] == ["huggingface.co", "alphacephei.com"]


def test_vosk_is_downloaded_unpacked_and_checked_later(companion, hub, vosk, home, monkeypatch):
    archive = hub.files["tones.zip"] = Path(packed(vosk))
    pin = Pinned("tones.zip", archive.stat().st_size, sha256(archive))
    monkeypatch.setitem(DOWNLOADS, "vosk", [pin])
    with open_installer(home / "models") as installer:
        installer.download("vosk")
    assert companion("setup", "vosk").stdout == "vosk: already installed.\n"
    flip_a_byte(home / "models/vosk/graph/words.txt")
    assert "damaged" in companion("setup", "vosk").stderr
    assert installed(home / "models", "vosk")  # the download failed, so the old copy stays


def test_a_download_that_is_not_the_pinned_file_leaves_nothing(companion, hub, vosk, home):
    hub.files[VOSK.path] = Path(packed(vosk))
    result = companion("setup", "vosk")
    assert result.returncode == 1
    assert "checksum" in result.stderr
    assert {path.name for path in (home / "models").iterdir()} <= {".lock"}


@pytest.mark.audio
def test_one_missing_model_stops_no_other(companion, hub, models, moonshine, meanings):
    publish(hub, models, "piper")
    result = companion("setup")
    assert result.returncode == 1
    assert result.stdout == "moonshine: installed.\npiper: installed.\nmeanings: installed.\n"
    assert "vosk: not installed" in result.stderr
    assert "404" in result.stderr
    assert "now heard by moonshine, instead of pocketsphinx" in result.stderr
    again = companion("setup", "piper", "moonshine")
    assert again.stdout == "piper: already installed.\nmoonshine: already installed.\n"
    assert again.stderr == ""


@pytest.mark.audio
def test_a_busy_server_is_asked_again_and_a_cut_connection_is_resumed(companion, hub, moonshine):
    hub.cut_after, hub.refusals = CUT, [429, 503]
    assert companion("setup", "moonshine").returncode == 0
    assert is_pinned(moonshine)
    assert hub.starts(DECODER.path) == list(range(0, DECODER.size, CUT))
    assert not (moonshine.parent / ".downloads").exists()


@pytest.mark.audio
def test_a_server_that_ignores_range_sends_the_file_anew(companion, hub, moonshine):
    hub.cut_after, hub.honours_range = CUT, False
    result = companion("setup", "moonshine")
    assert result.returncode == 1
    assert "stopped answering" in result.stderr
    hub.cut_after = None
    assert companion("setup", "moonshine").returncode == 0
    assert is_pinned(moonshine)
    assert hub.starts(DOWNLOADS["moonshine"][1].path) == [0, CUT, CUT]


@pytest.mark.audio
@pytest.mark.parametrize("part_is_damaged", [False, True])
def test_a_killed_download_is_resumed(companion, hub, moonshine, part_is_damaged):
    tokenizer, encoder, _ = DOWNLOADS["moonshine"]
    part = moonshine.parent / ".downloads/moonshine" / encoder.name
    hub.cut_after, hub.stalls = CUT, True
    with subprocess.Popen([sys.executable, "-m", "companion", "setup", "moonshine"]) as first:
        while first.poll() is None and not (part.exists() and part.stat().st_size == CUT):
            time.sleep(0.05)
        first.kill()
    assert not moonshine.exists()
    if part_is_damaged:
        flip_a_byte(part)
    hub.cut_after, hub.stalls = None, False
    assert companion("setup", "moonshine").returncode == 0
    assert is_pinned(moonshine)
    assert hub.starts(tokenizer.path) == [0]
    assert hub.starts(encoder.path) == ([0, CUT, 0] if part_is_damaged else [0, CUT])


@pytest.mark.audio
@pytest.mark.parametrize("damage", [flip_a_byte, lambda file: os.truncate(file, 1000)])
@pytest.mark.parametrize("name", ["moonshine", "meanings"])
def test_a_damaged_copy_is_noticed_and_mended(companion, request, name, damage):
    folder = request.getfixturevalue(name)
    companion("setup", name)
    damage(folder / DOWNLOADS[name][-1].name)
    assert f"--  {name.capitalize():<11} {folder} is damaged" in companion("doctor").stdout
    result = companion("setup", name)
    assert (result.returncode, result.stdout) == (0, f"{name}: installed.\n")
    assert is_pinned(folder)


@pytest.mark.audio
def test_mending_a_voice_keeps_the_chosen_one(companion, hub, models, home):
    publish(hub, models, "piper")
    companion("setup", "piper")
    companion("setup", "--from", models / "piper/en_US-john-medium.onnx")
    folder = home / "models/piper"
    flip_a_byte(folder / "en_US-ljspeech-medium.onnx")
    assert companion("setup", "piper").stdout == "piper: installed.\n"
    assert is_pinned(folder)
    assert piper_voices(folder)[0].stem == "en_US-john-medium"


@pytest.mark.audio
@pytest.mark.parametrize("layout", ["flat", "hub"])
def test_a_model_of_ones_own_is_kept(companion, hub, models, moonshine, tmp_path, layout):
    mine = shutil.copytree(models / "moonshine", tmp_path / "mine/base")
    with (mine / "tokenizer.json").open("a") as tokenizer:
        tokenizer.write("\n")
    if layout == "hub":
        (mine / "onnx").mkdir()
        for network in MOONSHINE_FILES[:2]:
            (mine / network).rename(mine / "onnx" / network)
    result = companion("setup", "--from", mine if layout == "flat" else packed(mine, "tar"))
    assert result.stdout == "moonshine: installed.\n"
    assert companion("setup", "moonshine").stdout == "moonshine: already installed.\n"
    assert sha256(moonshine / "tokenizer.json") == sha256(mine / "tokenizer.json")
    assert not hub.requests


@pytest.mark.audio
def test_the_engine_in_the_settings_stays_in_use(companion, moonshine, vosk, home):
    assert "now heard by vosk" in companion("setup", "--from", vosk).stderr
    (home / "settings.json").write_text(json.dumps({"engine": "vosk"}))
    news = companion("setup", "moonshine").stderr
    assert "still heard by vosk" in news
    assert "moonshine is not in use until a soundcheck" in news
    assert "ok  Engine      vosk hears commands" in companion("doctor").stdout


@pytest.mark.audio
def test_the_sentence_model_is_installed_and_is_no_engine(companion, hub, meanings):
    result = companion("setup", "meanings")
    assert (result.returncode, result.stdout) == (0, "meanings: installed.\n")
    assert "heard by" not in result.stderr
    assert is_pinned(meanings)
    assert companion("setup", "meanings").stdout == "meanings: already installed.\n"
    assert f"ok  Meanings    {meanings}" in companion("doctor").stdout
    vector = SentenceModel(meanings).vector
    coin = vector("flip a coin")
    assert coin @ coin == pytest.approx(1)
    assert coin @ vector("toss a coin for me") > 0.6 > coin @ vector("speak more slowly")


@pytest.mark.audio
@pytest.mark.parametrize("given", ["folder", "file", "archive"])
def test_from_finds_the_sentence_model(companion, hub, models, meanings, tmp_path, given):
    mine = shutil.copytree(models / "meanings", tmp_path / "mine/MiniLM")
    if given != "folder":  # as on the hub
        (mine / "onnx").mkdir()
        network = (mine / "model_quantized.onnx").rename(mine / "onnx/model_quantized.onnx")
    source = mine if given == "folder" else network if given == "file" else packed(mine, "tar")
    assert companion("setup", "--from", source).stdout == "meanings: installed.\n"
    assert is_pinned(meanings)
    assert not hub.requests


@pytest.mark.audio
def test_another_kind_of_network_is_no_sentence_model(companion, models, meanings, tmp_path):
    mine = shutil.copytree(models / "meanings", tmp_path / "mine")
    shutil.copyfile(models / "moonshine" / MOONSHINE_FILES[0], mine / "model_quantized.onnx")
    result = companion("setup", "--from", mine)
    assert result.returncode == 2
    assert "does not load" in result.stderr
    assert not meanings.exists()


def test_doctor_marks_only_the_recommended_models_as_missing(companion):
    report = companion("doctor").stdout
    assert "--  Meanings" in report
    assert "`companion setup meanings`" in report
    assert "--  Moonshine" in report
    assert "`companion setup moonshine`" in report
    assert ("pocketsphinx hears commands" in report) == bool(find_spec("pocketsphinx"))
    assert all(f"\n    {name} " in report for name in ("Vosk", "Piper"))
    assert "--  Whisper" in report


@pytest.fixture
def scripts_play(tmp_path):
    """Runs it at a terminal, in a checkout whose .venv is old and whose pip only keeps a log."""
    pty = pytest.importorskip("pty", exc_type=ImportError)
    root = tmp_path / "checkout"
    shutil.copytree(CHECKOUT / "scripts", root / "scripts")
    (root / ".venv/bin").mkdir(parents=True)
    for name in (
        "pyproject.toml",
        "constraints.txt",
        ".venv/pyvenv.cfg",
        ".venv/models-offered",
        ".venv/packages-offered",
    ):
        (root / name).touch()
    for name in ("python", "companion"):
        (root / ".venv/bin" / name).write_text(
            f'#!/bin/sh\n[ "$2" != pip ] || {{ echo "$*" >>"{root}/pip.log"; exit; }}\n'
            f'exec "{sys.executable}" "$@"\n'
        )
        (root / ".venv/bin" / name).chmod(0o755)

    def run(answer):
        ours, theirs = pty.openpty()
        with os.fdopen(ours, "r+b", buffering=0) as screen:
            screen.write(f"{answer}\n".encode())
            command = [root / "scripts/play", "roll", "d6"]
            with subprocess.Popen(command, stdin=theirs, stderr=theirs) as play:
                os.close(theirs)
                shown = b""
                with suppress(OSError):  # Linux raises once the other end is closed
                    while block := screen.read(4096):
                        shown += block
        assert play.returncode == 0
        return shown.decode()

    return run


@pytest.mark.audio
@pytest.mark.parametrize(
    ("answer", "fetched"),
    [("", "moonshine meanings piper"), ("s", "moonshine meanings"), ("n", "")],
)
def test_play_offers_what_is_missing_in_one_question_and_once(
    scripts_play, hub, models, moonshine, meanings, home, tmp_path, answer, fetched
):
    publish(hub, models, "piper")
    shown = scripts_play(answer)
    for words in (
        "Download 1,123 MB? [Y/n]",
        "969 MB  a fair copy",
        "GPL-3.0",
        "Type s",
        "(90 MB)",
    ):
        assert shown.count(words) == 1
    assert [name for name in NAMES if installed(home / "models", name)] == sorted(
        fetched.split(), key=NAMES.index
    )
    assert ("To get it later: scripts/play setup" in shown) == bool(answer)
    while (tmp_path / "checkout/.venv/whisper-wanted").exists():  # The hub has none, so it ends.
        time.sleep(0.05)
    assert any("whisper-small" in path for path, _ in hub.requests) == (not answer)
    assert scripts_play(answer).strip() == answer
    log = (tmp_path / "checkout/pip.log").read_text().splitlines()
    assert [line.rpartition("--editable ")[2] for line in log if "install" in line] == ["."]


def test_the_sentence_model_is_not_offered_without_its_library(scripts_play, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['onnxruntime'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    shown = scripts_play("n")
    assert "41 MB  hearing (Vosk)" in shown
    assert "sentence" not in shown


@pytest.mark.parametrize("kind", ["folder", "zip", "gztar"])
def test_from_works_out_which_model_it_is(companion, vosk, home, kind):
    result = companion("setup", "--from", vosk if kind == "folder" else packed(vosk, kind))
    assert (result.returncode, result.stdout) == (0, "vosk: installed.\n")
    assert installed(home / "models", "vosk")


@pytest.mark.audio
def test_from_takes_whisper_and_chooses_the_last_voice(companion, models, all_models, home):
    assert companion("setup", "--from", all_models / "whisper").stdout == "whisper: installed.\n"
    for voice in ("en_US-john-medium", "en_US-ljspeech-medium"):
        assert companion("setup", "--from", models / "piper" / f"{voice}.onnx").returncode == 0
        assert piper_voices(home / "models" / "piper")[0].stem == voice


def test_a_damaged_model_does_not_replace_a_good_one(companion, vosk, home):
    companion("setup", "--from", vosk)
    good = (vosk / "am/final.mdl").read_bytes()
    (vosk / "am/final.mdl").write_bytes(good[:50])
    result = companion("setup", "--from", vosk)
    assert result.returncode == 2
    assert "does not load" in result.stderr
    assert (home / "models/vosk/am/final.mdl").read_bytes() == good


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_an_archive_cannot_write_outside_its_folder(companion, tmp_path, home, kind):
    archive = tmp_path / f"model.{kind}"
    if kind == "zip":
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr("../../../escaped", "")
    else:
        with tarfile.open(archive, "w") as tar:
            tar.addfile(tarfile.TarInfo("../../../escaped"))
    result = companion("setup", "--from", archive)
    assert result.returncode == 2
    assert "outside its folder" in result.stderr
    assert not list(tmp_path.rglob("escaped"))


def test_bad_input_is_a_sentence(companion, vosk):
    for arguments, sentence in [
        (["wisper"], "no model called wisper"),
        (["--from", vosk / "nowhere"], "does not exist"),
        (["--from", vosk / "graph/words.txt"], "not a whole zip or tar"),
        (["whisper", "--from", vosk], "holds no whisper model"),
    ]:
        result = companion("setup", *arguments)
        assert result.returncode == 2
        assert sentence in result.stderr
