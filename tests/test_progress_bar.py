import sys

import pytest

from local_eyes.cli import output
from local_eyes.events import Progress


@pytest.mark.parametrize(("terminal", "delay", "drawn"), [(True, 0, True), (True, 60, False), (False, 0, False)])
def test_only_slow_work_in_a_terminal_gets_a_bar(monkeypatch, capsys, terminal, delay, drawn):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(output, "_BAR_DELAY_SECONDS", delay)
    with output.progress_bar() as draw:
        draw(Progress(1, 4, "reading [bold]\x07"))
    out, err = capsys.readouterr()
    assert out == ""
    assert (r"reading [bold]\u0007" in err and "25%" in err) if drawn else err == ""
