"""The delays that an agent pays on every call, each beside what it is held against.

uv run python -m scripts.benchmark.overheads
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

from scripts.benchmark import callers, inputs
from tests.surfaces import CLI, DEMO, SERVER

ROUNDS = 7
EMPTY_SERVER = "from mcp.server import MCPServer; MCPServer('empty').run()"


def medians(*actions: Callable[[], object]) -> list[float]:
    """Run in turns, so that the machine's noise falls on all alike."""

    def seconds(action: Callable[[], object]) -> float:
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    return [median(times) for times in zip(*([seconds(a) for a in actions] for _ in range(ROUNDS)), strict=True)]


def command(*words: object) -> Callable[[], object]:
    return lambda: subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


async def seconds_to_tool_list(program: str, *words: str) -> float:
    started = time.perf_counter()
    async with Client(StdioServerParameters(command=program, args=list(words), env=dict(os.environ))) as client:
        await client.list_tools()
        return time.perf_counter() - started


def report(name: str, ours: float, against: str = "", theirs: float = 0) -> None:
    beside = {against: round(theirs * 1000), "ratio": round(ours / theirs, 2)} if against else {}
    print(json.dumps({name: round(ours * 1000, 1)} | beside), flush=True)


def start_up() -> None:
    hit = command(CLI, "extract_text", DEMO / "stacktrace.png", "--cache")
    bare, helped, replayed = medians(
        command(sys.executable, "-c", "import pydantic, typer"), command(CLI, "--help"), hit
    )
    report("help_ms", helped, "import_pydantic_typer_ms", bare)
    report("cli_cache_hit_ms", replayed, "import_pydantic_typer_ms", bare)
    servers = [[SERVER], [sys.executable, "-c", EMPTY_SERVER]]
    ours, empty = zip(*([anyio.run(seconds_to_tool_list, *s) for s in servers] for _ in range(ROUNDS)), strict=True)
    report("server_start_ms", median(ours), "empty_server_ms", median(empty))


def repeated_reads(folder: Path) -> None:
    for tool, name in (("read_ui", "broken_form.png"), ("extract_text", "stacktrace.png")):
        hits = callers.over_mcp(tool, [{"path": str(DEMO / name)}] * 30)[1:]
        report(f"mcp_cache_hit_{tool}_ms", median(seconds for seconds, _ in hits))
    shots = [inputs.screen(folder, seed, (1920, 1080), value) for seed in range(ROUNDS) for value in ("", "Changed")]
    for tool in ("extract_text", "read_ui"):
        times, results = zip(*callers.over_mcp(tool, [{"path": str(shot.path)} for shot in shots]), strict=True)
        report(f"{tool}_one_field_changed_ms", median(times[3::2]), "first_read_ms", median(times[2::2]))
        [(_, fresh)] = callers.in_python(tool, [{"path": str(shots[-1].path)}])
        assert fresh | {"_meta": None} == results[-1] | {"_meta": None}, "a second read differs from a fresh one"


def recordings(folder: Path) -> None:
    speech = str(DEMO / "speech.ogg")
    windows = [{"path": speech}, *({"path": speech, "start": number / 2} for number in range(1, ROUNDS))]
    report("transcribed_window_ms", median(seconds for seconds, _ in callers.over_mcp("transcribe_audio", windows)[1:]))
    for number in range(50):
        shutil.copy(DEMO / "recording.mp4", folder / f"{number}.mp4")
    [_, (seconds, _)] = callers.over_mcp("probe_media", [{"paths": [str(folder / "*.mp4")]}] * 2)
    report("probe_one_video_ms", seconds / 50)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"BACKEND": "none", "CACHE": "0", "CACHE_DIR": folder, "MAX_CHARS": "0"}
        os.environ.update({f"LOCAL_EYES_{name}": value for name, value in settings.items()})
        start_up()
        repeated_reads(Path(folder))
        recordings(Path(folder))


if __name__ == "__main__":
    main()
