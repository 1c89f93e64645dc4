"""Installs from a wheel and from a git URL, offline, and plays outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from companion.games import GAMES

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="lays out a POSIX environment"),
]
CHECKOUT = Path(__file__).resolve().parents[2]
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def output(*command, input="", **options):
    result = subprocess.run(
        command, input=input, capture_output=True, encoding="utf-8", timeout=300, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """A new virtual environment with Companion in it."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        output(sys.executable, "-m", "hatchling", "build", "-t=wheel", "-d", folder, cwd=CHECKOUT)
        (source,) = folder.glob("*.whl")
    elif shutil.which("git") and (CHECKOUT / ".git").exists():
        source = f"git+{CHECKOUT.as_uri()}"  # the last commit, without uncommitted changes
    else:
        pytest.skip("needs git, and a checkout that was cloned")
    root = folder / "venv"
    venv.create(root, symlinks=True)
    # It borrows our libraries. Python reads no .pth file in a borrowed folder, so the checkout's
    # editable install stays out of reach.
    (libraries(root) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = (root / "bin" / "python", "-m", "pip")
    output(*pip, "install", *OFFLINE, "--ignore-installed", "--no-compile", source, cwd=folder)
    return root


def libraries(root):
    return Path(sysconfig.get_path("purelib", "venv", {"base": root}))


@pytest.fixture
def shell(installed, tmp_path):
    """Runs a command as a new user, whose home is `tmp_path`."""
    path = f"{installed / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
    return lambda *command, input="": output(*command, input=input, env=environment, cwd=tmp_path)


def test_the_installed_copy_is_the_one_imported(installed, shell):
    code = "import companion, sys; print(companion.__file__, *sys.path, sep='\\n')"
    module, *search_path = map(Path, shell("python", "-c", code).splitlines())
    assert module.is_relative_to(installed)
    assert CHECKOUT not in search_path


def test_every_text_and_table_is_installed(installed):
    def texts(folder):
        return {path.relative_to(folder) for path in (folder / "companion").rglob("*.md")}

    assert texts(libraries(installed)) == texts(CHECKOUT)


@pytest.mark.parametrize("game", [game.name for game in GAMES])
def test_a_game_plays_as_in_the_checkout_and_is_kept_in_the_users_folder(
    game, shell, companion, tmp_path
):
    arguments = ("play", game, "--json", "--campaign=Away", "--players=Ana", "--seed=1")
    lines = "/note The kettle is on.\n/draw weather\n" + "\n" * 20
    replies = shell("companion", *arguments, input=lines)
    assert all(json.loads(reply)["ok"] for reply in replies.splitlines()[:10])
    data = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    user_home = tmp_path / data / "companion"
    here = companion(*arguments, input=lines).stdout
    assert replies.replace(str(user_home), os.environ["COMPANION_HOME"]) == here
    assert "The kettle is on." in (user_home / "journals/Away/Ana.md").read_text(encoding="utf-8")
    shell("companion", "export", "--format", "html", "--out", "away.html")
    page = (tmp_path / "away.html").read_text(encoding="utf-8")
    assert "<style" in page
    assert "The kettle is on." in page


@pytest.mark.audio
def test_a_model_is_installed_in_the_users_folder(shell, models, tmp_path):
    assert shell("companion", "setup", "--from", models / "meanings") == "meanings: installed.\n"
    assert len(list(tmp_path.rglob("companion/models/meanings/model_quantized.onnx"))) == 1


def test_bash_completes_commands_options_and_their_values(shell):
    script = """
        eval "$(companion --show-completion)"
        read -r _ _ _ _ function _ <<< "$(complete -p companion)"
        for line in "companion exp" "companion play --camp" "companion export --format h"; do
            COMP_WORDS=($line)
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            $function companion
            echo "${COMPREPLY[@]}"
        done
    """
    assert shell("bash", "-c", script).splitlines() == ["export", "--campaign", "html"]
