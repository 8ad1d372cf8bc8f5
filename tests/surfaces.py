"""Calling the installed commands as their users do."""

import json
import os
import socket
import subprocess
import sys
import sysconfig
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "demo"
SERVER = str(Path(sysconfig.get_path("scripts")) / "local-eyes")
CLI = f"{SERVER}-cli"


def run_cli(*words, **options):
    """The finished process, with text streams."""
    return subprocess.run([CLI, *map(str, words)], capture_output=True, encoding="utf-8", timeout=300, **options)


def mcp_client(*flags, env=None, cwd=None, **options):
    """A real client over stdio, with the test's environment. Use with `async with`."""
    return Client(
        StdioServerParameters(command=SERVER, args=list(flags), env=os.environ | (env or {}), cwd=cwd), **options
    )


@contextmanager
def http_server(env=None):
    """The server's process and its address, on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [SERVER, "--http", "--port", str(port)]
    with psutil.Popen(command, env=os.environ | (env or {}), stderr=subprocess.PIPE) as server:
        try:
            assert any(b"Uvicorn running" in line for line in server.stderr)
            threading.Thread(
                target=sys.stderr.writelines, args=(map(bytes.decode, server.stderr),), daemon=True
            ).start()
            yield server, f"http://127.0.0.1:{port}/mcp"
        finally:
            server.terminate()
            server.wait()


async def call_mcp(client, tool, **arguments):
    """The result or the error, as JSON values."""
    plain = json.loads(json.dumps(arguments, default=str))
    reply = await client.call_tool(tool, plain)
    value = json.loads(reply.content[0].text)
    assert reply.is_error == ("code" in value)
    assert reply.structured_content == value
    return value


async def all_pages(client, tool, **arguments):
    pages = []
    while arguments:
        pages.append(await call_mcp(client, tool, **arguments))
        arguments = pages[-1]["_meta"]["next"]
    return pages


def joined(pages):
    """Pages put together by the documented rule: lists and strings append, and anything else is given once."""
    whole, spelled = {}, ""
    for page in pages:
        if piece := page.get("_meta", {}).get("piece"):
            spelled += piece["text"]
            if piece["last"]:
                page, spelled = page | {piece["field"]: json.loads(spelled)}, ""
        for name, value in page.items():
            if whole.get(name) is None:
                whole[name] = value
            elif isinstance(value, list | str):
                whole[name] = whole[name] + value
    whole.pop("_meta", None)
    return whole
