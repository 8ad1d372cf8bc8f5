"""The ways to make a call: our three surfaces, and the peers at their defaults.

Each starts a fresh process and returns (seconds, result) for each call. The first call's time includes the start.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec

Timed = list[tuple[float, dict]]
# The arguments that the CLI takes without a flag.
POSITIONAL = ("path", "paths", "path_or_url", "before", "after", "url", "query")


def is_installed(peer: str) -> bool:
    return bool(shutil.which(peer) if peer == "tesseract" else find_spec({"pdfium": "pypdfium2"}.get(peer, peer)))


def timed(call: Callable[[dict], dict], calls: list[dict], started: float) -> Timed:
    results = []
    for arguments in calls:
        result = call(arguments)
        results.append((time.perf_counter() - started, result))
        started = time.perf_counter()
    return results


def over_mcp(tool: str, calls: list[dict]) -> Timed:
    from anyio.from_thread import start_blocking_portal

    from tests.surfaces import mcp_client

    started = time.perf_counter()
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp_client()) as client:
        return timed(
            lambda arguments: portal.call(client.call_tool, tool, arguments).structured_content, calls, started
        )


def by_cli(tool: str, calls: list[dict]) -> Timed:
    from tests.surfaces import run_cli

    def words_for(name: str, value: object) -> list[object]:
        if name in POSITIONAL:
            return value if isinstance(value, list) else [value]
        if name == "expect":
            return [word for expectation in value for word in ("--expect", expectation)]
        return [f"--{name}"] if value is True else [f"--{name}", value if isinstance(value, str) else json.dumps(value)]

    def call(arguments: dict) -> dict:
        return json.loads(run_cli(tool, *(word for pair in arguments.items() for word in words_for(*pair))).stdout)

    return timed(call, calls, time.perf_counter())


def in_python(name: str, calls: list[dict]) -> Timed:
    """`name` is one of our tools, or a peer."""
    started = time.perf_counter()
    command = [sys.executable, "-m", __name__, name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def call(arguments: dict) -> dict:
            print(json.dumps(arguments), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        return timed(call, calls, started)


def _function(name: str) -> Callable[..., dict]:
    if name == "rapidocr":
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        from rapidocr import RapidOCR

        ocr = RapidOCR(params={"Global.log_level": "error"})
        return lambda path: {"text": "\n".join(ocr(path).txts or [])}
    if name == "tesseract":
        one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its fastest setting on a few cores
        options = {"env": one_thread, "text": True, "stderr": subprocess.DEVNULL}
        return lambda path: {"text": subprocess.check_output(["tesseract", path, "-"], **options)}
    if name == "pdfium":
        from pypdfium2 import PdfDocument

        return lambda path: {"text": "\n".join(page.get_textpage().get_text_range() for page in PdfDocument(path))}
    if name == "scenedetect":
        from scenedetect import AdaptiveDetector, detect

        return lambda path: {"scenes": [str(start) for start, _ in detect(path, AdaptiveDetector())]}
    import local_eyes

    def call(**arguments: object) -> dict:
        try:
            return getattr(local_eyes, name)(**arguments).model_dump(mode="json")
        except local_eyes.LocalEyesError as error:
            return error.as_json()

    return call


if __name__ == "__main__":
    function = _function(sys.argv[1])
    for line in sys.stdin:
        print(json.dumps(function(**json.loads(line))), flush=True)
