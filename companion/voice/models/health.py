"""Whether a model is whole: by the checksums recorded when it was installed, and by loading it."""

import hashlib
from contextlib import closing
from pathlib import Path

from companion.errors import CompanionError, Unloadable
from companion.voice.child import Child
from companion.voice.models.catalogue import has_library, piper_voices

CHECKSUMS = ".sha256"  # in a model's folder, as sha256sum writes it; empty for a user's own model


def sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def is_whole(name: str, folder: Path) -> bool:
    record = folder / CHECKSUMS
    for line in record.read_text("utf-8", "replace").splitlines() if record.is_file() else ():
        digest, _, path = line.partition("  ")
        try:
            if sha256(folder / path) != digest:
                return False
        except OSError:
            if name != "piper":  # its voices stand side by side, and deleting one harms no other
                return False
    return not has_library(name) or loads(name, folder)


def loads(name: str, folder: Path) -> bool:
    """Try it in a child process, as a damaged model can crash its host."""
    try:
        if name == "piper":
            maker = "companion.voice.speech.engines:PiperEngine"
            Child(maker, piper_voices(folder)[0], patience=300).close()
        elif name == "whisper":
            Child("companion.voice.hearing.whisper:Whisper", folder, patience=300).close()
        elif name == "meanings":
            maker = "companion.sentence_model:SentenceModel"
            with closing(Child(maker, folder, patience=300)) as model:
                # Many other kinds of model have files of the same names, and load as well.
                model.call("vector", "Roll the dice.", patience=300)
        else:
            maker = "companion.voice.hearing.decoders:load_decoder"
            Child(maker, name, folder, patience=300).close()
    except Unloadable:
        raise
    except CompanionError:
        return False
    return True
