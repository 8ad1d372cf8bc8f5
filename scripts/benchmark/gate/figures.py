"""Scores results against the truth. Each scorer yields a figure's name, how many were right, and of how many."""

import unicodedata
from collections import Counter
from difflib import SequenceMatcher

from local_eyes.engines.imaging.geometry import same_place

CONTROLS = ("button", "input", "select", "checkbox", "radio", "switch")


def words(truth, result):
    wanted, read = Counter(truth), Counter(result["text"].split())
    yield "words", (wanted & read).total(), max(wanted.total(), read.total())


def code(truth, result):
    yield "code lines", (Counter(truth) & Counter(result["text"].splitlines())).total(), len(truth)


def literals(truth, result):
    read = result["text"].split()
    doubted = [doubt["text"] for doubt in result["uncertain"] if doubt["text"]]
    yield "literal strings", sum(one in read for one in truth), len(truth)
    silent = [one for one in read if one not in truth and not any(part in one or one in part for part in doubted)]
    yield "literal strings right or doubted", max(0, len(truth) - len(silent)), len(truth)


def script(truth, result):
    wanted, read = (unicodedata.normalize("NFC", " ".join(text.split())) for text in (" ".join(truth), result["text"]))
    same = sum(block.size for block in SequenceMatcher(None, wanted, read, autojunk=False).get_matching_blocks())
    yield "characters of other scripts", same, max(len(wanted), len(read))


def controls(truth, result):
    found = [element for element in result["elements"] if element["type"] in CONTROLS]
    yield "controls", 0, max(0, len(found) - len(truth))
    for wanted in truth:
        one = next((e for e in found if e["type"] == wanted["type"] and same_place(e["box"], wanted["box"])), None)
        yield "controls", bool(one), 1
        yield "labels", bool(one) and one["label"] == wanted["label"], 1
        if wanted["value"] is not None:
            yield "values and ticks", bool(one) and one["value"] == wanted["value"], 1
        if wanted["checked"] is not None:
            yield "values and ticks", bool(one) and ("checked" in one["state"]) == wanted["checked"], 1


def errors(truth, result):
    said = [error["message"] for error in result["errors"]]
    yield (
        "errors, and no false fault",
        sum(one in said for one in truth),
        max(len(truth), len(said) + len(result["layout_issues"])),
    )


def rows(truth, result):
    read = [line.split("\t") for line in result["text"].splitlines() if "\t" in line]
    wanted, given = (
        Counter((column, cell) for row in table for column, cell in enumerate(row)) for table in (truth, read)
    )
    yield "table cells", (wanted & given).total(), max(wanted.total(), given.total())


SCORERS = {scorer.__name__: scorer for scorer in (words, code, literals, script, controls, errors, rows)}


def score(truths, results):
    """Each figure as how many were right and of how many, and the files that cost it something."""
    right, total, faulty = Counter(), Counter(), {}
    for file, truth in truths.items():
        for kind, wanted in truth.items():
            for name, good, count in SCORERS[kind](wanted, results[file]):
                right[name] += good
                total[name] += count
                faulty.setdefault(name, {}).update({file: None} if good < count else {})
    return {name: (right[name], total[name], list(faulty[name])) for name in total}
