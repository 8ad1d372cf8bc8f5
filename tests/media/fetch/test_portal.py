"""The screenshot portal, played on a message bus of the test's own."""

import shutil
import subprocess
import sys
import threading

import pytest

from tests.ci import skip_unless_ci

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the portal is for Linux")

# With no service folders, this bus can start none of the machine's programs.
BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def wayland(monkeypatch, tmp_path):
    if not (daemon := shutil.which("dbus-daemon")):
        skip_unless_ci("needs dbus-daemon")
    (tmp_path / "bus.conf").write_text(BUS)
    command = [daemon, "--print-address", f"--config-file={tmp_path / 'bus.conf'}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        monkeypatch.setenv("WAYLAND_DISPLAY", "stand-in")
        monkeypatch.setenv("PATH", str(tmp_path))
        yield
        bus.terminate()


def answer_once(status, results):
    from jeepney import DBusAddress, HeaderFields, message_bus, new_method_return, new_signal
    from jeepney.io.blocking import open_dbus_connection

    bus = open_dbus_connection("SESSION")
    bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))

    def serve():
        with bus:
            while (call := bus.receive(timeout=60)).header.fields[HeaderFields.member] != "Screenshot":
                pass
            sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
            handle = f"/org/freedesktop/portal/desktop/request/{sender}/{call.body[1]['handle_token'][1]}"
            request = DBusAddress(handle, interface="org.freedesktop.portal.Request")
            bus.send(new_signal(request, "Response", "ua{sv}", (status, results)))
            bus.send(new_method_return(call, "o", (handle,)))

    threading.Thread(target=serve, daemon=True).start()


def test_the_portals_picture_is_read_and_not_left_behind(wayland, fetched, png, tmp_path):
    (saved := tmp_path / "Screenshot from today.png").write_bytes(png)
    answer_once(0, {"uri": ("s", saved.as_uri())})
    assert fetched("screen").data == png
    assert not saved.exists()


def test_the_users_refusal_is_named(wayland, refused):
    answer_once(1, {})
    assert "did not allow" in refused("screen").message


def test_a_desktop_with_no_portal(wayland, refused):
    assert "xdg-desktop-portal-gnome" in refused("screen").fix
