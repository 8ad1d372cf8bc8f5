"""One guarded ffmpeg child process."""

import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import IO, Self, cast

from local_eyes.errors import LocalEyesError

# Self-contained containers only: playlists, concat scripts and manifests name other files.
FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,asf,mxf,ivf,dv,yuv4mpegpipe,gif,apng,webp_anim,"
    "ogg,wav,w64,mp3,flac,aac,ac3,eac3,aiff,caf,au,amr,ape,wv"
)
# Twice an 8K frame. A header that claims more is refused before anything is allocated.
MAX_FRAME_PIXELS = 2 * 7680 * 4320
# Seconds without output after which the decoder counts as hung; shorter than the usual client's time-out.
STALL_SECONDS = 30.0
# A damaged file can log without end; headers fit well within this many lines.
MAX_LOG_LINES = 2000
MAX_LOG_LINE_BYTES = 2000

CONVERT = "Convert it to MP4, WebM, MP3 or WAV, or fetch the file again."
# Output options that make ffmpeg report the time of each frame of the first stream, for `Decoder.next_timestamp`.
REPORT_TIMES = ("-stats_enc_pre:0", "pipe:2", "-stats_enc_pre_fmt:0", "@frame {pts} {tb}")
_TIMESTAMP = re.compile(r"@frame (-?\d+) (\d+)/([1-9]\d*)")
_ERROR_LINE = re.compile(r"\[(?:error|fatal|panic)\] (.*)|\[warning\] (.*(?:corrupt|truncat|premature).*)", re.I)


def input_guard(protocol: str, formats: str = FORMATS) -> list[str]:
    """The options that go before every `-i`."""
    return ["-protocol_whitelist", protocol, "-format_whitelist", formats, "-max_pixels", str(MAX_FRAME_PIXELS)]


def _enlarge(pipe: IO[bytes]) -> None:
    """A frame takes dozens of context switches to cross a pipe of the usual size."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)


class Decoder:
    """Runs ffmpeg on one file, and kills it on leaving the `with` block.

    The file is handed over already open and `fd` is the only protocol allowed. So ffmpeg never sees a name that it
    could take for an option or a URL, and nothing in the file can make it open another file or an address.
    """

    def __init__(
        self,
        path: Path,
        output: Sequence[str],
        *,
        before: Sequence[str] = (),
        log: str = "warning",
        formats: str = FORMATS,
    ) -> None:
        from imageio_ffmpeg import get_ffmpeg_exe

        quiet = ["-hide_banner", "-nostdin", "-nostats", "-loglevel", f"level+{log}"]
        with path.open("rb") as file:
            try:
                self._process = subprocess.Popen(
                    [get_ffmpeg_exe(), *quiet, *input_guard("fd", formats), *before, "-i", "fd:", *output],
                    stdin=file,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"AV_LOG_FORCE_NOCOLOR": "1"},
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except (OSError, RuntimeError) as error:
                raise LocalEyesError(
                    "missing_extra", f"ffmpeg cannot be started: {error}.", "Reinstall the imageio-ffmpeg package."
                ) from None
        self._output = cast(IO[bytes], self._process.stdout)
        _enlarge(self._output)
        self.log: deque[str] = deque(maxlen=MAX_LOG_LINES)
        self._timestamps: queue.SimpleQueue[float | None] = queue.SimpleQueue()
        self._waiting_since: float | None = None
        self._stalled = False
        self._closed = threading.Event()
        self._log_reader = threading.Thread(target=self._read_log, daemon=True)
        self._log_reader.start()
        threading.Thread(target=self._kill_when_stalled, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._closed.set()
        self._process.kill()
        self._process.wait()
        self._output.close()

    def read(self, size: int) -> bytes:
        """`size` bytes of output; fewer only at its end."""
        with self._waiting():
            return self._output.read(size)

    def read_line(self) -> bytes:
        with self._waiting():
            return self._output.readline(MAX_LOG_LINE_BYTES)

    def next_timestamp(self) -> float | None:
        """The time of the next frame, or None when ffmpeg ended without reporting one."""
        with self._waiting():
            seconds = self._timestamps.get()
        if seconds is None:
            self._timestamps.put(None)  # the next call must not wait for ever
        return seconds

    def finish(self) -> bool:
        """Waits for the end, and says whether ffmpeg succeeded. A crash or a hang is raised."""
        with self._waiting():
            status = self._process.wait()
        self._log_reader.join(STALL_SECONDS)
        if self._stalled:
            raise LocalEyesError(
                "crashed", f"The decoder gave nothing for {STALL_SECONDS:g} s and was stopped.", CONVERT
            )
        # ffmpeg explains every failure of its own. A signal is negative; a Windows exception is 0xC0000000 and up.
        if status < 0 or status >> 28 == 0xC or (status and not self.errors):
            raise LocalEyesError("crashed", f"The decoder crashed on this file (status {status}).", CONVERT)
        return status == 0

    @property
    def errors(self) -> list[str]:
        """What ffmpeg found wrong with the file, in its own words."""
        found = (_ERROR_LINE.search(line) for line in list(self.log))
        return [(match[1] or match[2]).rstrip(". ") for match in found if match]

    def _read_log(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stderr:
            while raw := stderr.readline(MAX_LOG_LINE_BYTES):
                line = raw.decode(errors="replace").rstrip()
                if found := _TIMESTAMP.search(line):
                    ticks, numerator, denominator = map(int, found.groups())
                    self._timestamps.put(ticks * numerator / denominator)
                else:
                    self.log.append(line)
        self._timestamps.put(None)

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Only time spent waiting for ffmpeg counts as a stall: a slow reader is not a hung decoder."""
        self._waiting_since = time.monotonic()
        yield
        self._waiting_since = None

    def _kill_when_stalled(self) -> None:
        while not self._closed.wait(STALL_SECONDS / 10):
            since = self._waiting_since
            if since is not None and time.monotonic() - since > STALL_SECONDS:
                self._stalled = True
                self._process.kill()
                return
