from pathlib import Path

from companion.errors import BadInput, CompanionError, Unloadable, in_words
from companion.home import Home, find_home
from companion.text import printable
from companion.voice.models import catalogue

_ROLES = {
    "moonshine": "It hears commands, and the drafts of stories (67 MB).",
    "vosk": "It is the light engine, which also gives live captions (41 MB).",
    "whisper": "It makes a fair copy of each story (969 MB).",
    "piper": "Optional: a natural voice.",
    "meanings": "It understands commands in your own words (24 MB).",
}


def doctor() -> None:
    """Check paths, models, microphone and speaker, and say how to mend each."""
    from companion.cli.doctor_voice import voice_checks
    from companion.record.store.location import location_warning
    from companion.settings import Settings, load_settings

    home = find_home()
    trouble = _storage_trouble(home)
    _show("Home", True, home.root)
    _show("Database", not trouble, trouble or home.database)
    if warning := location_warning(home.database):
        _show("Database", False, warning)
    try:
        home.check_vault()
        _show("Journals", True, home.campaigns)
    except OSError as error:
        _show("Journals", False, in_words(error))
    _show("Tables", True, ", ".join(map(str, home.table_folders)))
    _show("Models", True, home.models)
    try:
        settings = load_settings(home.settings)
        _show("Settings", True, home.settings)
    except (BadInput, OSError) as error:
        settings = Settings()
        _show("Settings", False, error)
    for name in catalogue.NAMES:
        _show(name.capitalize(), *_model(home.models, name))
    for subject, check in voice_checks(home.models, settings).items():
        try:
            _show(subject, True, check())
        except (CompanionError, OSError) as error:
            _show(subject, False, error)
    if trouble:
        raise CompanionError(f"Nothing can be saved, so play cannot start. {trouble}")
    print("\nPlay by keyboard works. Each line marked -- says what could be mended.")


def _show(subject: str, ok: bool | None, detail: object) -> None:
    """`ok` is None for an optional part that is not installed."""
    verdict = {True: "ok", False: "--", None: "  "}[ok]
    print(printable(f"{verdict}  {subject:<11} {detail}"), flush=True)


def _model(models: Path, name: str) -> tuple[bool | None, str]:
    from companion.voice.models.health import is_whole

    folder = catalogue.installed(models, name)
    setup = f"run `companion setup {name}`."
    absent = False if name in catalogue.recommended() else None
    if not catalogue.has_library(name):
        return absent, f"No library. {_ROLES[name]} {catalogue.library_remedy(name)}"
    if not folder:
        return absent, f"Not installed. {_ROLES[name]} To get it, {setup}"
    try:
        if not is_whole(name, folder):
            return False, f"{folder} is damaged or does not load. To mend it, {setup}"
    except Unloadable as error:
        return False, str(error)
    if name == "whisper" and catalogue.is_lesser_whisper(folder):
        return True, f"{folder}. Whisper small makes half as many errors. To get it, {setup}"
    return True, str(folder)


def _storage_trouble(home: Home) -> str | None:
    import os
    import sqlite3
    import tempfile
    from contextlib import closing

    try:
        home.database.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home.database.parent, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        return (
            f"{home.database.parent} cannot be written ({error.strerror}). "
            "Mend that, or set COMPANION_HOME to another folder."
        )
    if not home.database.exists():
        return None
    if not os.access(home.database, os.W_OK):
        return f"{home.database} is read-only. Give yourself permission to write it."
    try:
        with closing(sqlite3.connect(home.database)) as database:
            verdict = database.execute("pragma quick_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict == "ok":
        return None
    return (
        f"{home.database} cannot be read ({verdict}). Close any other program that is using it; "
        "if it is damaged, run companion restore FILE, or companion recover FOLDER."
    )
