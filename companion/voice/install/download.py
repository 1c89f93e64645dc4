"""The only code that uses the network."""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit

import requests
from rich import progress
from rich.console import Console

from companion.errors import CompanionError
from companion.voice.install.sources import Pinned


def download(file: Pinned, folder: Path) -> Path:
    """Fetch the file from the first source that has it intact."""
    target = folder / file.name
    failures = []
    for url in file.urls:
        try:
            if _fetch(url, file, target) == file.sha256:
                return target
            failure = "sent a file that does not match its checksum"
        except requests.HTTPError as error:
            failure = f"answered {getattr(error.response, 'status_code', 'with an error')}"
        except (requests.exceptions.ChunkedEncodingError, requests.Timeout):
            failure = "stopped answering"
        except requests.exceptions.SSLError:
            failure = "has a certificate that could not be verified"
        except requests.RequestException:
            failure = "could not be reached"
        failures.append(f"{urlsplit(url).hostname or url} {failure}")
    raise CompanionError(
        f"{file.name} could not be downloaded: {'; '.join(failures)}. "
        "Try again later, or fetch the model yourself and run `companion setup --from PATH`."
    )


def _fetch(url: str, file: Pinned, target: Path) -> str:
    """Write what the URL holds to the target, and return its SHA-256."""
    digest = hashlib.sha256()
    with requests.get(url, stream=True, timeout=_patience()) as response:
        response.raise_for_status()
        with target.open("wb") as out, _progress_bar() as bar:
            task = bar.add_task(file.name, total=file.size)
            for block in response.iter_content(1 << 18):
                out.write(block)
                digest.update(block)
                bar.advance(task, len(block))
                if out.tell() > file.size:  # already wrong, and it may never end
                    break
    return digest.hexdigest()


def _patience() -> int:
    """Seconds of silence to allow a server: the hub's own setting, since mirrors can be slow."""
    seconds = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    return (int(seconds) if seconds.isdecimal() else 0) or 30


def _progress_bar() -> progress.Progress:
    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
    )
