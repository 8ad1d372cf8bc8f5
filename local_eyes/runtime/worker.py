"""A worker process. Native code cannot be interrupted, but a process can be killed, children and requests with it.

The parent sends pickled `(step, arguments, working folder)`. The worker answers with events, then a value or error.
"""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from local_eyes.errors import LocalEyesError
from local_eyes.events import Emit
from local_eyes.media.paths import working_folder
from local_eyes.runtime.executor import Value, temporary_folder
from local_eyes.runtime.memory import MemoryTrimmer
from local_eyes.runtime.steps import explain

# Past the gap between the calls of a batch.
_PAUSE_SECONDS = 0.1
# Past the pause between an agent's steps, and past the end of the workers that do not stay warm.
_IDLE_SECONDS = 100.0


class Worker:
    """The parent's handle on one worker."""

    def __init__(self, *, for_speech: bool) -> None:
        self.folder = temporary_folder()
        self.idle_since = time.monotonic()
        self.last_sources: object = None
        self._process = subprocess.Popen(
            # -P keeps the working folder, a stranger's repository, off the import path.
            [sys.executable, "-P", "-m", __name__, str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            # glibc gives each thread a heap of its own. That reads a picture in seven eighths of the time, but
            # speech gains nothing from it and takes 100 MB more.
            env={"MALLOC_ARENA_MAX": "1", **os.environ} if for_speech else None,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, step: Callable[..., Value], arguments: tuple[Any, ...], emit: Emit) -> Value:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((step, arguments, working_folder()), self._process.stdin)
            self._process.stdin.flush()
            while (message := pickle.load(self._process.stdout))[0] == "event":
                emit(message[1])
        except (OSError, EOFError, pickle.UnpicklingError):
            self.kill()
            raise LocalEyesError(
                "crashed",
                f"The process reading this file died (status {self._process.returncode}).",
                "Try once more. If it dies again, the file is damaged or too large: export it again or pass a part.",
            ) from None
        except BaseException:
            self.kill()  # it is in mid-step, and its next message would go to another job
            raise
        if message[0] == "error":
            raise message[1]
        value: Value = message[1]
        return value

    def kill(self) -> None:
        if self._process.returncode is None:
            _kill_tree(self._process.pid)
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def close(self) -> None:
        """Kill it and release its pipes. Only the thread that reads them may call this."""
        self.kill()
        with suppress(OSError), self._process:
            pass


def _kill_tree(pid: int) -> None:
    if sys.platform == "win32":
        import psutil

        # Not taskkill: where that is missing or refuses, the wait for the worker would never end.
        with suppress(psutil.Error):
            worker = psutil.Process(pid)
            for process in [*worker.children(recursive=True), worker]:
                with suppress(psutil.Error):
                    process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _receive(requests: BinaryIO, inbox: "queue.SimpleQueue[Any]", folder: str) -> None:
    """Pass requests on. The pipe closes however the parent ends, and then nothing of ours may stay."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _kill_tree(os.getpid())


def _enter(folder: Path | None) -> None:
    """When the parent's folder is gone, so must ours be: a relative path must not start anywhere else."""
    if folder:
        os.chdir(folder)
    elif working_folder():
        with tempfile.TemporaryDirectory() as gone:
            os.chdir(gone)


def _serve(folder: str) -> None:
    # Take the pipes off the standard streams, where a library or a child could print into them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tempfile.tempdir = folder
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(requests, inbox, folder), daemon=True).start()

    def send(kind: str, value: Any) -> None:
        with suppress(BrokenPipeError):  # the parent is gone, and `_receive` is clearing up
            replies.write(pickle.dumps((kind, value)))
            replies.flush()

    trimmer = MemoryTrimmer(is_call_waiting=lambda: not inbox.empty())

    def next_request() -> Any:
        trimmer.after_call()
        for seconds, upkeep in ((_PAUSE_SECONDS, trimmer.in_pause), (_IDLE_SECONDS, trimmer.at_rest)):
            with suppress(queue.Empty):
                return inbox.get(timeout=seconds)
            upkeep()
        return inbox.get()

    def run_step(step: Callable[..., Any], arguments: tuple[Any, ...], parents_folder: Path | None) -> None:
        try:
            _enter(parents_folder)
            send("value", step(*arguments, lambda event: send("event", event)))
        except Exception as error:
            send("error", explain(error))

    while True:
        run_step(*next_request())


if __name__ == "__main__":
    _serve(sys.argv[1])
