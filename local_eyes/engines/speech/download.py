"""One file from the model hub.

The hub's own client is asked only for the address: it cannot resume after a killed process, and its requests
name the agent that it runs under.
"""

import hashlib
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

import httpx2
from huggingface_hub import constants, hf_hub_url

ATTEMPTS = 4
STALL_SECONDS = 30.0
CONNECT_SECONDS = 10.0
REPORT_EVERY_BYTES = 2**20

Report = Callable[[int], None]


class DownloadError(Exception):
    pass


def download(repository: str, revision: str, target: Path, sha256: str | None, report: Report) -> None:
    """`target` appears only when it is whole. `report` gets the bytes so far."""
    if constants.is_offline_mode():
        raise DownloadError("HF_HUB_OFFLINE is set")
    url = hf_hub_url(repository, target.name, revision=revision)
    part = target.with_name(f"{target.name}.part")
    for _ in range(ATTEMPTS):
        if not sha256:
            part.unlink(missing_ok=True)  # nothing could prove that two pieces belong together
        try:
            _append_rest(url, part, report)
        except (httpx2.ReadError, httpx2.ReadTimeout, httpx2.RemoteProtocolError) as error:
            cause = f"the connection broke: {error}"
            continue
        except httpx2.HTTPError as error:
            raise DownloadError(f"{httpx2.URL(url).host} cannot be reached: {error}") from None
        except (ValueError, httpx2.InvalidURL):
            raise DownloadError("HF_ENDPOINT or a proxy variable holds no usable address") from None
        if not sha256 or _has_checksum(part, sha256):
            part.replace(target)
            return
        part.unlink()
        cause = f"{target.name} arrived with the wrong checksum"
    raise DownloadError(cause)


def _append_rest(url: str, part: Path, report: Report) -> None:
    have = part.stat().st_size if part.exists() else 0
    timeout = httpx2.Timeout(STALL_SECONDS, connect=CONNECT_SECONDS)
    headers = {"Range": f"bytes={have}-"} if have else {}
    with httpx2.stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as response:
        if have and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        if not response.is_success:
            raise DownloadError(f"{response.url.host} answered {response.status_code} {response.reason_phrase}")
        with part.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            for block in response.iter_bytes(REPORT_EVERY_BYTES):
                file.write(block)
                report(file.tell())


def _has_checksum(path: Path, sha256: str) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256
