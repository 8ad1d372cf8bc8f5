"""The gate's own logic. CI runs the gate itself."""

import pytest

from local_eyes.engines import ENGINES_VERSION
from scripts.benchmark.gate import release
from scripts.benchmark.gate.figures import score

RESULT = {"text": "Total 12", "box": [10, 10, 80, 24]}


@pytest.mark.parametrize(
    ("engines", "change", "found"),
    [
        (ENGINES_VERSION, {"text": "Total 13"}, ["note/text"]),
        (ENGINES_VERSION, {"box": [10, 10, 90, 24]}, ["note/box/2"]),
        (ENGINES_VERSION, {"tables": [1]}, ["note/tables"]),
        (ENGINES_VERSION, {"box": [11, 10, 80, 23]}, []),
        (ENGINES_VERSION - 1, {"text": "Total 13"}, []),
    ],
)
def test_a_changed_result_needs_a_raised_version(engines, change, found):
    last = {"engines": engines, "makers": "other code", "results": {"note": RESULT}}
    assert release.unannounced(last, {"note": RESULT | change}) == found


def test_a_lost_word_and_an_invented_one_both_count():
    truths = {name: {"words": ["one", "two"]} for name in ("whole", "lost", "invented")}
    results = {"whole": {"text": "one two"}, "lost": {"text": "one"}, "invented": {"text": "one two too"}}
    assert score(truths, results) == {"words": (5, 7, ["lost", "invented"])}
