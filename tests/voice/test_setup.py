import hashlib
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from companion.voice.install import sources
from companion.voice.install.installer import open_installer
from companion.voice.models import DEFAULT_VOICE, installed, piper_voices
from tests.support.tone_model import ToneModel


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """A folder served on loopback: the only host that these tests can reach."""
    folder = tmp_path / "hub"
    folder.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


@pytest.fixture
def vosk(tmp_path):
    folder = tmp_path / "mine" / "tones"
    ToneModel(["roll", "dice"]).write(folder)
    return folder


def packed(folder, kind="zip"):
    return shutil.make_archive(folder.parent.parent / "packed", kind, folder.parent)


def publish(hub, path, file):
    (hub / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, hub / path)
    return hub / path


def test_a_mirror_is_the_only_source(monkeypatch):
    assert [url.startswith("http://127.0.0.1:") for url in sources.VOSK.urls] == [True]
    monkeypatch.delenv("HF_ENDPOINT")
    assert [url.split("/")[2] for url in sources.VOSK.urls] == ["huggingface.co", "alphacephei.com"]


def test_vosk_is_downloaded_and_unpacked(hub, vosk, home, monkeypatch):
    content = publish(hub, "tones.zip", packed(vosk)).read_bytes()
    pin = sources.Pinned("tones.zip", len(content), hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(sources, "VOSK", pin)
    with open_installer(home / "models") as installer:
        installer.download("vosk")
    assert installed(home / "models", "vosk")


def test_a_download_that_is_not_the_pinned_file_leaves_nothing(companion, hub, vosk, home):
    publish(hub, sources.VOSK.path, packed(vosk))
    result = companion("setup", "vosk")
    assert result.returncode == 1
    assert "checksum" in result.stderr
    assert {path.name for path in (home / "models").iterdir()} <= {".lock"}


@pytest.mark.audio
def test_one_missing_model_stops_no_other(companion, hub, models):
    for file in sources.VOICES[DEFAULT_VOICE]:
        publish(hub, file.path, models / "piper" / file.name)
    result = companion("setup", "vosk", "piper")
    assert (result.returncode, result.stdout) == (1, "piper: installed.\n")
    assert "404" in result.stderr
    assert companion("setup", "piper").stdout == "piper: already installed.\n"


@pytest.mark.parametrize("kind", ["folder", "zip", "gztar"])
def test_from_works_out_which_model_it_is(companion, vosk, home, kind):
    result = companion("setup", "--from", vosk if kind == "folder" else packed(vosk, kind))
    assert (result.returncode, result.stdout) == (0, "vosk: installed.\n")
    assert installed(home / "models", "vosk")


@pytest.mark.audio
def test_from_takes_whisper_and_chooses_the_last_voice(companion, models, home):
    assert companion("setup", "--from", models / "whisper").stdout == "whisper: installed.\n"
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
