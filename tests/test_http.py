import json
import subprocess

import httpx2
import pytest
from mcp import Client

from tests.surfaces import SERVER, call_mcp, http_server

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.mark.anyio
async def test_loopback_serves_clients_and_refuses_web_pages(note):
    with http_server() as (_, url):
        async with Client(url) as client:
            assert (await call_mcp(client, "extract_text", path=note))["text"].strip() == "Hello world"
        assert httpx2.post(url, json=PING, headers={"Origin": "https://page.invalid"}).status_code == 403
        assert httpx2.post(url, json=PING, headers={"Host": "rebound.invalid"}).status_code == 421


@pytest.mark.parametrize("name", ["LOCAL_EYES_TOKEN", "LOCAL_EYES_ROOT"])
def test_another_address_needs_both_a_token_and_a_root(tmp_path, monkeypatch, name):
    monkeypatch.setenv(name, str(tmp_path))
    finished = subprocess.run([SERVER, "--http", "--host", "127.0.0.2"], capture_output=True, timeout=120)
    assert (finished.returncode, json.loads(finished.stderr)["code"]) == (1, "bad_setting")


def test_a_token_is_checked(monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_TOKEN", "a-long-secret")
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    message = PING | {"method": "initialize", "params": hello}
    with http_server() as (_, url):
        offers = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer a-long-secret"}]
        assert [httpx2.post(url, json=message, headers=offer).status_code for offer in offers] == [401, 401, 200]
