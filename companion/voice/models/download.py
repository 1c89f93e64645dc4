"""The only code that uses the network.

Not huggingface_hub or pooch: neither resumes a file that an earlier run left unfinished.
"""

import os
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from rich import progress
from rich.console import Console
from urllib3 import Retry

from companion.errors import CompanionError
from companion.voice.models.health import sha256
from companion.voice.models.sources import Pinned

_FAILURES = {  # the first that fits
    requests.exceptions.SSLError: (
        "has a certificate that could not be verified (behind a proxy, set REQUESTS_CA_BUNDLE)"
    ),
    requests.exceptions.ChunkedEncodingError: "stopped answering",
    requests.Timeout: "stopped answering",
    requests.RequestException: "could not be reached",
}


def download(file: Pinned, folder: Path) -> Path:
    """Fetch the file from the first source that has it intact, going on from any part of it."""
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / file.name
    failures = []
    for url in file.urls:
        try:
            for _ in range(2 if target.exists() else 1):  # the earlier part may be what is wrong
                _finish(url, file, target)
                if sha256(target) == file.sha256:
                    return target
                target.unlink()
            failure = "sent a file that does not match its checksum"
        except requests.HTTPError as error:
            failure = f"answered {getattr(error.response, 'status_code', 'with an error')}"
        except requests.RequestException as error:
            failure = next(words for kind, words in _FAILURES.items() if isinstance(error, kind))
        failures.append(f"{urlsplit(url).hostname or url} {failure}")
    raise CompanionError(
        f"{file.name} could not be downloaded: {'; '.join(failures)}. Run this again to go on "
        "from where it stopped, or fetch the model yourself and run `companion setup --from PATH`."
    )


def _finish(url: str, file: Pinned, target: Path) -> None:
    """Ask again after a broken connection, for as long as each request gets further."""
    while (start := target.stat().st_size if target.exists() else 0) < file.size:
        try:
            _fetch(url, file, target, start)
            return
        except requests.RequestException:
            if not target.exists() or target.stat().st_size <= start:
                raise


def _session() -> requests.Session:
    """It asks a busy server again, after a growing wait or the one that the server names."""
    busy = (429, 500, 502, 503, 504)
    retry = Retry(
        3,
        connect=0,
        read=False,
        other=0,
        status_forcelist=busy,
        backoff_factor=0.5,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def _fetch(url: str, file: Pinned, target: Path, start: int) -> None:
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    seconds = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")  # the hub's setting for slow mirrors
    timeout = (int(seconds) if seconds.isdecimal() else 0) or 30
    columns = (*progress.Progress.get_default_columns(), progress.DownloadColumn())
    with (
        _session() as session,
        session.get(url, headers=headers, stream=True, timeout=timeout) as response,
    ):
        response.raise_for_status()
        mode = "ab" if response.status_code == 206 else "wb"  # a server may ignore Range
        with (
            target.open(mode) as out,
            progress.Progress(*columns, console=Console(stderr=True)) as bar,
        ):
            task = bar.add_task(file.name, total=file.size, completed=out.tell())
            for block in response.iter_content(1 << 16):
                bar.advance(task, out.write(block))
                if out.tell() > file.size:  # already wrong, and it may never end
                    break
