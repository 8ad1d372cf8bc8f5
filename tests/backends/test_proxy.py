"""Public services behind a SOCKS proxy, all on loopback."""

import select
import socket
import socketserver
import threading
from dataclasses import replace

import pytest
from huggingface_hub import constants

from local_eyes.engines.speech import download
from tests.asking import ask_verdict, failure, model_at
from tests.stand_ins import Gemini, Ollama


class Socks5(socketserver.StreamRequestHandler):
    """Relays to ports of this machine only, whatever host is asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        port = int.from_bytes(self.rfile.read(10)[-2:])
        self.server.ports.append(port)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", port)) as target:
            other = {self.request: target, target: self.request}
            while data := (source := select.select([*other], [], [])[0][0]).recv(65536):
                other[source].sendall(data)


@pytest.fixture
def proxied_ports(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks5) as proxy:
        proxy.ports, proxy.daemon_threads = [], True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        yield proxy.ports
        proxy.shutdown()


def as_public(server):
    model = model_at(server, sight_test=False)
    return replace(model, address=replace(model.address, public=True))


def test_a_hosted_service_goes_through_it_and_ollama_does_not(proxied_ports):
    with Gemini() as gemini, Ollama() as ollama:
        assert [ask_verdict(as_public(server)).attempts for server in (gemini, ollama)] == [1, 1]
    assert proxied_ports == [gemini.port]


def test_a_model_download_goes_through_it(proxied_ports, monkeypatch, tmp_path):
    with Ollama() as hub:
        monkeypatch.setattr(constants, "is_offline_mode", lambda: False)
        monkeypatch.setattr(download, "hf_hub_url", lambda *_, **__: f"{hub.url}/api/version")
        download.download("any/model", "main", tmp_path / "file", None, lambda _: None)
    assert (proxied_ports, hub.version in (tmp_path / "file").read_text()) == ([hub.port], True)


def test_an_unusable_proxy_variable_is_named(proxied_ports, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://me:secret@127.0.0.1:1080")
    with Gemini() as gemini:
        error = failure("bad_setting", ask_verdict, as_public(gemini))
    assert "ALL_PROXY" in error.fix and "secret" not in str(error)
