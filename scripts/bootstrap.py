"""Set up whatever is missing, then do a job: `bootstrap.py play|test|benchmark [ARGS]`.

The scripts beside it only find a Python to run it with. It uses only the standard library until
.venv is ready. Set-up never writes to standard output, which belongs to the program.
"""

import os
import shutil
import signal
import subprocess
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
PROGRAM = PYTHON.with_stem("companion")
PIP = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input"]
PIP.append("--prefer-binary")  # an older wheel, rather than a newer version to compile

VOICE_PACKAGES = ["libportaudio2", "espeak-ng"]
TEST_PACKAGES = [
    "epubcheck",
    "libasound2-plugins",
    "pocketsphinx-testdata",
    "poppler-utils",
    "pulseaudio",
    "pulseaudio-utils",
    "sox",
    "strace",
    "tmux",
]
TEST_EXTRAS = ["piper", "pdf", "dev"]
OFFERS = {
    "moonshine": "hearing (Moonshine)",
    "vosk": "hearing (Vosk)",
    "meanings": "understanding your own words (the sentence model)",
    "whisper": "a fair copy of each story (Whisper small), which downloads while you play",
    "piper": "a natural voice (Piper, under the GPL-3.0 licence)",
}
SMALL = ("moonshine", "vosk", "meanings")
WHISPER_WANTED = VENV / "whisper-wanted"  # until its download has ended, well or badly
USAGE = """\
Usage: scripts/play [GAME] [OPTIONS]   play; the same as `companion play ...`
       scripts/play COMMAND [ARGS]     the same as `companion COMMAND ...`

The first run makes .venv/, installs the libraries and system packages, and offers the
speech models. Later runs start at once and need no network.

Try:   scripts/play
       scripts/play --players "Ana,Bo" --dice physical
       scripts/play roll 2d6+1
       scripts/play doctor
       scripts/play play --help        every option of play"""


def play(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        _, found, commands = output(PYTHON, "-P", "-m", "companion", "--help").partition(
            "Commands:"
        )
        print(f"\n{found}{commands}" if found else "", end="")
        return
    install_libraries([])
    # Only once: whoever said no, or has no way to install them, should not wait at every start.
    if not (offered := VENV / "packages-offered").exists():
        if not install_packages(VOICE_PACKAGES):
            tell("The keyboard works without them. For voice, see: scripts/play doctor")
        if is_root() or at_terminal():
            offered.touch()
    hand_over(PYTHON, "-P", __file__, "start", *arguments)


def start(arguments: list[str]) -> None:
    """The second half of `play`, which the Python in .venv runs."""
    from difflib import get_close_matches

    from typer.main import get_command

    from companion.cli import main
    from companion.cli.app import app

    if arguments[:1] != ["setup"] and at_terminal():
        offer_models()
    # A near miss is left to the program too, which suggests the right command.
    if not (arguments and get_close_matches(arguments[0], get_command(app).commands, cutoff=0.8)):
        arguments.insert(0, "play")
    sys.argv[1:] = arguments
    main()


def offer_models() -> None:
    """Each is offered once, and all that are new in one question."""
    from companion.home import find_home
    from companion.voice.models.catalogue import has_library, installed, recommended

    models = find_home().models
    natural = ["piper"] if sys.platform == "linux" and has_library("moonshine") else []
    new = [name for name in (*recommended(), *natural) if not (VENV / f"{name}-offered").exists()]
    if names := [name for name in new if not installed(models, name)]:
        chosen = choose(names)
        if "piper" in chosen and not has_library("piper"):
            succeeds(*PIP, "--constraint", "constraints.txt", "piper-tts", cwd=ROOT)
        if now := [name for name in chosen if name != "whisper"]:
            succeeds(PYTHON, "-P", "-m", "companion", "setup", *now)
        if later := {"whisper"}.intersection(chosen):
            WHISPER_WANTED.touch()
        if missing := " ".join(n for n in names if n not in later and not installed(models, n)):
            tell(f"Going on without that. To get it later: scripts/play setup {missing}")
        for name in names:
            (VENV / f"{name}-offered").touch()
    if WHISPER_WANTED.exists():
        tell("Whisper is downloading. Until it is here, stories keep their first drafts.")
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.Popen([PYTHON, "-P", __file__, "fetch"], start_new_session=True, **quiet)


def choose(names: list[str]) -> list[str]:
    from companion.voice.models.sources import DOWNLOADS

    def size(names: list[str]) -> str:
        return f"{sum(file.size for name in names for file in DOWNLOADS[name]) / 1e6:,.0f} MB"

    tell("For the best evening, Companion would like these. After that it needs no network.")
    for name in names:
        tell(f"{size([name]):>9}  {OFFERS[name]}")
    small = [name for name in names if name in SMALL]
    if small and small != names:
        tell(f"Type s for the small set, which only hears and understands ({size(small)}).")
    answer = ask(f"Download {size(names)}?")
    return small if answer == "s" else names if answer == "y" else []


def fetch(_: list[str]) -> None:
    """In the background. If the machine is shut down meanwhile, the next start goes on with it."""
    import psutil

    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if WINDOWS else 19)
    succeeds(PYTHON, "-P", "-m", "companion", "setup", "whisper")
    WHISPER_WANTED.unlink(missing_ok=True)


def test(arguments: list[str]) -> None:
    install_libraries(TEST_EXTRAS)
    if not install_packages(VOICE_PACKAGES + TEST_PACKAGES):
        tell("The tests that need them will be skipped.")
    os.chdir(ROOT)
    # Where Python is told to write no bytecode, each process of each test would compile it all.
    succeeds(PYTHON, "-m", "compileall", "-q", "companion")
    # One more worker than two cores, since the tests with audio devices mostly wait.
    hand_over(PYTHON, "-m", "pytest", "-n", "3", "--dist", "worksteal", *arguments)


def benchmark(arguments: list[str]) -> None:
    names = sorted(path.stem for path in ROOT.glob("benchmarks/[a-z]*.py"))
    names += ["voice", "voice.echo"]
    if not arguments or arguments[0] not in names:
        sys.exit(f"Usage: scripts/benchmark NAME [ARGS], where NAME is one of: {', '.join(names)}")
    install_libraries([*TEST_EXTRAS, "benchmark"])
    install_packages(VOICE_PACKAGES + TEST_PACKAGES)
    succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "companion")
    os.environ["PYTHONPATH"] = str(ROOT)  # and paths in the arguments stay as they were given
    hand_over(PYTHON, "-m", f"benchmarks.{arguments[0]}", *arguments[1:])


def install_libraries(extras: list[str]) -> None:
    """A stamp for the program and each extra is written last, so a broken run is tried again."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    state = b"%d %s" % (zlib.crc32(wanted), bytes(ROOT))
    stamps = [VENV / f"installed-{name}" for name in ("program", *extras)]
    is_current = all(stamp.exists() and stamp.read_bytes() == state for stamp in stamps)
    if is_current and PYTHON.exists() and PROGRAM.exists():
        return
    if not ((VENV / "pyvenv.cfg").exists() and output(PYTHON, "-P", "-m", "pip", "--version")):
        make_venv()
    tell("Installing Python libraries. The first time, this takes a few minutes.")
    # Relative paths, because pip reads spaces and brackets in a path as syntax.
    project = ["--editable", f".[{','.join(extras)}]" if extras else "."]
    if not succeeds(*PIP, "--constraint", "constraints.txt", *project, cwd=ROOT):
        tell("The tested versions could not be installed here. Trying others.")
        if not succeeds(*PIP, *project, cwd=ROOT):
            sys.exit("The libraries could not be installed. Check the network and run this again.")
    for stamp in stamps:
        stamp.write_bytes(state)


def make_venv() -> None:
    import venv
    from importlib.util import find_spec

    # Debian ships this part of Python separately.
    if not (find_spec("ensurepip") or install_packages([f"python3.{sys.version_info[1]}-venv"])):
        sys.exit(1)
    tell(f"Making {VENV}")
    try:
        venv.create(VENV, clear=True, symlinks=not WINDOWS, with_pip=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not make {VENV} ({error}). Check that the folder is writable.")


def install_packages(packages: list[str]) -> bool:
    """On Debian-like systems, install those that are missing. False if any still is."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return True
    states = output("dpkg-query", "-W", "-f", "${Package} ${Status}\n", *packages).splitlines()
    present = {line.split()[0] for line in states if line.endswith("ok installed")}
    if not (missing := [name for name in packages if name not in present]):
        return True
    names = " ".join(missing)
    sudo = [] if is_root() else ["sudo"]
    if not sudo or (shutil.which("sudo") and ask(f"Install these with sudo: {names}?") == "y"):
        tell(f"Installing system packages: {names}")
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"]
        succeeds(*apt, "update")  # one dead source fails an update, so go on regardless
        options = ["-o", "DPkg::Lock::Timeout=60", "--no-install-recommends"]
        if succeeds(*apt, *options, "install", *missing, stdout=subprocess.DEVNULL):
            return True
    tell(f"System packages are missing. Install them with: sudo apt-get install {names}")
    return False


def hand_over(*command: str | Path) -> None:
    if not WINDOWS:
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; Ctrl-C is for the child
    sys.exit(subprocess.call(command))


def succeeds(*command: str | Path, cwd: Path | None = None, stdout: int = 2) -> bool:
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=stdout, cwd=cwd) == 0


def output(*command: str | Path) -> str:
    """Nothing if the command cannot start."""
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return ""
    return result.stdout.decode(errors="replace")


def ask(question: str) -> str:
    """The answer's first letter. Enter alone is a "y", and nobody there is an "n"."""
    if not at_terminal():
        return "n"
    print(f"{question} [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.buffer.readline()
    return (answer.strip()[:1].decode(errors="replace").lower() or "y") if answer else "n"


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def at_terminal() -> bool:
    return os.isatty(0) and os.isatty(2)


def is_root() -> bool:
    return not WINDOWS and os.geteuid() == 0


if __name__ == "__main__":
    jobs = {"play": play, "start": start, "fetch": fetch, "test": test, "benchmark": benchmark}
    try:
        jobs[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
