"""Many mixed calls at once against the real server on loopback, while its model server is killed and restarted.

uv run python -m scripts.soak [--calls 1000] [--at-once 16]

Every picture carries its own number, and the stand-in model repeats the question, so a swapped result shows.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import anyio
import psutil
from mcp import Client

from scripts.benchmark.memory import tree_megabytes
from tests.pictures import saved_text
from tests.stand_ins import Ollama
from tests.surfaces import DEMO, call_mcp, http_server, joined

MAX_GROWTH = 1.10
OUTAGE_SECONDS = 2


def mixed_call(number: int, folder: Path) -> tuple[str, dict, str]:
    """A tool, its arguments, and text that only this call's result holds."""
    mark = str(700_000 + number)
    picture = saved_text(folder / f"{number}.png", f"Order {mark}")
    calls = [
        ("extract_text", {"path": picture}, mark),
        ("read_ui", {"path": picture}, mark),
        ("describe_image", {"path_or_url": picture, "question": f"Is this order {mark}?"}, f"order {mark}?"),
        ("compare_ui", {"before": folder / "blank.png", "after": picture}, mark),
        ("probe_media", {"paths": [picture]}, picture.name),
        ("analyze_document", {"path": picture}, '"page_count": 1'),
        ("status", {}, '"engines"'),
        ("get_frames", {"path": DEMO / "recording.mp4", "times": [1], "output": folder / mark}, mark),
        ("read_ui", {"path": folder / f"missing-{mark}.png"}, f"missing-{mark}"),
    ]
    return calls[number % len(calls)]


async def outcome_of(client: Client, tool: str, arguments: dict, expected: str) -> str:
    pages = []
    while arguments is not None:
        pages.append(await call_mcp(client, tool, **arguments))
        arguments = pages[-1].get("_meta", {}).get("next")
    if pages[-1].get("code") == "model_unavailable":
        return "model down, and said so"
    if expected in json.dumps(joined(pages)):
        return "right"
    print(f"{tool}: expected {expected} in {pages}", file=sys.stderr)
    return "wrong"


async def soak(url: str, server: psutil.Process, model: Ollama, folder: Path, calls: int, at_once: int) -> dict:
    outcomes, megabytes, numbers = Counter(), {}, iter(range(calls))
    outages, one_outage = {calls * share // 10 for share in (3, 6, 8)}, anyio.Lock()
    saved_text(folder / "blank.png", "Nothing yet")

    async def caller(client: Client) -> None:
        for number in numbers:
            if number in outages:
                async with one_outage:
                    model.stop()
                    await anyio.sleep(OUTAGE_SECONDS)
                    model.start()
            outcome = await outcome_of(client, *mixed_call(number, folder))
            outcomes[outcome] += 1
            if outcomes.total() in (calls // 5, calls):
                megabytes[outcomes.total()] = round(tree_megabytes(server))

    async with Client(url) as client, anyio.create_task_group() as group:
        for _ in range(at_once):
            group.start_soon(caller, client)
    return {"outcomes": outcomes, "megabytes_after_call": megabytes, "growth": megabytes[calls] / megabytes[calls // 5]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--at-once", type=int, default=16)
    options = parser.parse_args()
    with Ollama(delay=0.05) as model, tempfile.TemporaryDirectory() as folder:
        model.respond = lambda chat: {"answer": question} if (question := chat.facts.get("question")) else None
        settings = model.environment | {"LOCAL_EYES_STATE_DIR": folder, "LOCAL_EYES_CACHE": "0"}
        with http_server(settings) as (server, url):
            report = anyio.run(soak, url, server, model, Path(folder), options.calls, options.at_once)
    print(json.dumps(report))
    sys.exit(bool(report["outcomes"]["wrong"]) or report["growth"] > MAX_GROWTH)


if __name__ == "__main__":
    main()
