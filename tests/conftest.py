import os
import shutil
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import settings

from companion.errors import CompanionError
from companion.home import Home
from companion.record.store import open_store
from companion.sentence_model import Likenesses
from companion.voice.models.catalogue import has_library, installed
from companion.voice.models.installer import open_installer
from tests.support import program
from tests.support.devices import VirtualAudio
from tests.support.evenings import Sitting
from tests.support.playing import Playing
from tests.support.steady_audio import SteadyAudio
from tests.support.terminal import Terminal
from tests.support.voices import download_voices

CHECKOUT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home folder, with no models in it."""
    folder = tmp_path / "home"
    monkeypatch.setenv("COMPANION_HOME", str(folder))
    monkeypatch.delenv("COMPANION_MODELS", raising=False)
    return folder


@pytest.fixture(autouse=sys.platform == "win32")
def _skip_at_a_symbolic_link(monkeypatch, tmp_path):
    """Windows lets few users make one, and Wine only pretends to."""

    def symlink_to(link, *_, **__):
        if link.is_relative_to(tmp_path):  # pytest can do without its own
            pytest.skip("needs symbolic links")

    monkeypatch.setattr(Path, "symlink_to", symlink_to)


@pytest.fixture
def fresh(request):
    """Speech engines hold threads and devices, which a forked process cannot share."""
    return request.node.get_closest_marker("audio") is not None


@pytest.fixture
def companion(fresh):
    """Run the real program to its end. Other keywords are environment variables."""

    def run(*arguments, input="", timeout=300, fresh=fresh, **environment):
        return program.run(arguments, environment, input, timeout, fresh)

    return run


@pytest.fixture(scope="session")
def all_models():
    """The checkout's models folder, with every model but Vosk's, and three Piper voices."""
    folder = CHECKOUT / "models"
    if not has_library("piper"):
        pytest.skip("needs the piper extra: run scripts/test")
    try:
        with open_installer(folder) as installer:  # its lock makes other workers wait
            for name in ("moonshine", "whisper", "piper", "meanings"):
                if not installed(folder, name):
                    installer.download(name)
            download_voices(folder / "piper")
    except CompanionError as error:
        pytest.skip(f"needs speech models: {error}")
    return folder


@pytest.fixture(scope="session")
def models(all_models, tmp_path_factory):
    """All but Whisper, for whose fair copies every play would wait as it ends."""
    folder = tmp_path_factory.mktemp("models")
    for name in ("moonshine", "piper", "meanings"):
        (folder / name).symlink_to(all_models / name, target_is_directory=True)
    return folder


@pytest.fixture(scope="session")
def likeness(models):
    return Likenesses(models / "meanings")


@pytest.fixture
def sit(home):
    """`sit("free", "Ana,Bo")` starts a `Sitting`, with no sentence model unless it is given one."""
    with open_store(Home.at(home)) as store:
        yield lambda *arguments, likeness=Likenesses(None), **request: Sitting(  # noqa: B008
            store, home, likeness, *arguments, **request
        )


@pytest.fixture
def virtual_audio():
    """`virtual_audio(echo=30)` starts a `VirtualAudio` that lasts until the test ends."""
    for tool in ("pulseaudio", "pactl", "paplay", "parec", "setsid"):
        if not shutil.which(tool):
            pytest.skip(f"needs {tool} for the virtual audio devices: run scripts/test on Linux")
    with ExitStack() as started:
        yield lambda echo=0: started.enter_context(closing(VirtualAudio(echo)))


@pytest.fixture
def steady_audio(virtual_audio, tmp_path):
    """For a test that expects exact words. It is skipped wherever `virtual_audio` is."""
    with closing(SteadyAudio(tmp_path / "microphone")) as audio:
        yield audio


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))


def _fail_skips_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped when CI=true. {report.longrepr[-1]}"
    return report


@pytest.fixture
def play(fresh):
    """`play("true-believer", "--players", "Ana")` starts a `Playing`."""
    with ExitStack() as started:

        def start(*arguments, **environment):
            playing = Playing(*arguments, fresh=fresh, **environment)
            started.callback(playing.kill)
            return playing

        yield start


@pytest.fixture
def war(play):
    """Starts or resumes a war with physical dice, so that a test chooses every face."""

    def start(players="Ana", *more):
        fixed = ("--campaign", "War", "--dice", "physical", "--seed", 1)
        return play("true-believer", "--players", players, *fixed, *more)

    return start


@pytest.fixture
def terminal(monkeypatch):
    """`terminal("play", ...)` starts a `Terminal`."""
    if not shutil.which("tmux"):
        pytest.skip("needs tmux: run scripts/test on Linux")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    with ExitStack() as started:
        # Not tmp_path, which can be longer than a socket's name may be.
        socket = Path(started.enter_context(tempfile.TemporaryDirectory())) / "tmux"
        yield lambda *arguments: started.enter_context(closing(Terminal(socket, *arguments)))
