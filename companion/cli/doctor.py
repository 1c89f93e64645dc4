from companion.errors import BadInput, CompanionError
from companion.home import Home, find_home
from companion.text import printable


def doctor() -> None:
    """Check paths, models, microphone and speaker, and say how to mend each."""
    from companion.settings import Settings, load_settings
    from companion.voice.checks import Finding, voice_findings

    def show(finding: Finding) -> None:
        verdict = "ok" if finding.ok else "--"
        print(printable(f"{verdict}  {finding.subject:<11} {finding.detail}"), flush=True)

    home = find_home()
    trouble = _storage_trouble(home)
    show(Finding("Home", True, str(home.root)))
    show(Finding("Database", not trouble, trouble or str(home.database)))
    show(Finding("Tables", True, str(home.tables)))
    show(Finding("Models", True, str(home.models)))
    try:
        settings = load_settings(home.settings)
        show(Finding("Settings", True, str(home.settings)))
    except (BadInput, OSError) as error:
        settings = Settings()
        show(Finding("Settings", False, str(error)))
    for finding in voice_findings(home.models, settings):
        show(finding)
    if trouble:
        raise CompanionError(f"Nothing can be saved, so play cannot start. {trouble}")
    print("\nPlay by keyboard works. Lines marked -- matter only for voice.")


def _storage_trouble(home: Home) -> str | None:
    import os
    import sqlite3
    import tempfile
    from contextlib import closing

    try:
        home.journals.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home.journals, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        return (
            f"{home.journals} cannot be written ({error.strerror}). "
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
        "if it is damaged, move it aside and put back a copy."
    )
