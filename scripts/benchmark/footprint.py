"""What Local Eyes costs beside its work: a cold start, memory at rest, and a worker's growth.

uv run python -m scripts.benchmark.footprint cold --beside OTHER_CHECKOUT/.venv/bin/local-eyes-cli
uv run python -m scripts.benchmark.footprint rest
uv run python -m scripts.benchmark.footprint growth [FOLDER]

With a FOLDER, the pictures under it are read before generated ones.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

import anyio
import psutil
from mcp import Client

from scripts.benchmark import inputs
from scripts.benchmark.memory import tree_megabytes
from scripts.benchmark.overheads import command, medians, report
from tests.surfaces import CLI, DEMO, call_mcp, mcp_client

REST_SECONDS = 120
REPORT_EVERY = 25


def cold(beside: Path | None) -> None:
    calls = [command(cli, "read_ui", DEMO / "broken_form.png") for cli in (CLI, beside) if cli]
    for call in calls:
        call()  # an installation's very first call also compiles its Python and its networks
    ours, *other = medians(*calls)
    report("cold_read_ui_ms", ours, *(("beside_ms", other[0]) if other else ()))


async def seconds_for(client: Client, tool: str, path: Path) -> float:
    started = time.perf_counter()
    result = await call_mcp(client, tool, path=path)
    if "code" in result:
        print(json.dumps({"failed": str(path)} | result))
    return time.perf_counter() - started


async def rest(scratch: Path) -> None:
    shots = [inputs.screen(scratch, seed, (1920, 1080)).path for seed in range(9)]
    async with mcp_client() as client:
        warm = [await seconds_for(client, "read_ui", path) for path in shots[:-1]]
        await seconds_for(client, "extract_text", inputs.prose_pdf(scratch, 0, 50).path)
        await seconds_for(client, "transcribe_audio", DEMO / "speech.ogg")
        await seconds_for(client, "analyze_video", DEMO / "recording.mp4")
        busy = tree_megabytes(psutil.Process(), with_parent=False)
        await anyio.sleep(REST_SECONDS)
        resting = tree_megabytes(psutil.Process(), with_parent=False)
        print(json.dumps({"after_work_mb": round(busy), "at_rest_mb": round(resting)}))
        report("next_screenshot_ms", await seconds_for(client, "read_ui", shots[-1]), "warm_ms", median(warm[2:]))


def screenshots(folder: Path | None, scratch: Path) -> Iterator[Path]:
    """Of many sizes, since each new size costs the networks' runtime memory."""
    rng = random.Random(0)
    own = sorted(folder.resolve().rglob("*.png")) if folder else []
    yield from rng.sample(own, len(own))
    for seed in count():
        yield inputs.screen(scratch, seed, (rng.randrange(500, 2600), rng.randrange(400, 1600))).path


async def growth(folder: Path | None, scratch: Path, total: int) -> None:
    async with mcp_client() as client:
        for number, path in enumerate(islice(screenshots(folder, scratch), total), 1):
            await seconds_for(client, "read_ui" if number % 4 else "extract_text", path)
            if number in (1, total) or not number % REPORT_EVERY:
                await anyio.sleep(1.5)
                [worker] = psutil.Process().children()[0].children()
                megabytes, seconds = round(tree_megabytes(worker)), round(sum(worker.cpu_times()[:2]), 1)
                print(json.dumps({"screenshots": number, "worker_mb": megabytes, "cpu_s": seconds}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["cold", "rest", "growth"])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--beside", type=Path, help="another version's local-eyes-cli")
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    os.environ.update(
        LOCAL_EYES_BACKEND="none", LOCAL_EYES_CACHE="0", LOCAL_EYES_DEADLINE="0", LOCAL_EYES_MAX_CHARS="0"
    )
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        if options.measure == "cold":
            cold(options.beside)
        elif options.measure == "rest":
            anyio.run(rest, Path(scratch))
        else:
            anyio.run(growth, options.folder, Path(scratch), options.count)


if __name__ == "__main__":
    main()
