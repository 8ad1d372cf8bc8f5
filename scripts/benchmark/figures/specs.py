"""Random charts and diagrams, described in a way that every library can draw."""

import math
import random
from datetime import date, timedelta
from itertools import accumulate

WORDS = """Apples Berlin Cloud Design Europe Finance Growth Hardware Inbound Japan Kitchen Legal Marketing Network
Organic Paris Quality Referral Sales Tablet Upload Video Website Android Brazil Canada Direct Email""".split()  # noqa: SIM905
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
FORMS = ["bar", "line", "stacked", "horizontal", "pie", "line", "area", "scatter", "ring", "bar", "dense", "log"]
VERBS = ["Load", "Check", "Send", "Parse", "Store", "Review", "Build", "Merge", "Notify", "Sign"]
NOUNS = ["order", "user", "report", "invoice", "token", "image", "draft", "payment"]


def chart(seed: int) -> dict:
    rng = random.Random(seed)
    form = FORMS[seed % len(FORMS)]
    top = rng.choice([1, 8, 40, 100, 600, 5000, 80_000, 3_000_000])
    words = rng.sample(WORDS, 14)
    count = 1 if form in ("pie", "ring") else rng.randint(2, 4) if form == "stacked" else rng.randint(1, 3)
    length = rng.randint(3, 7)
    turned = form in ("bar", "stacked") and rng.random() < 0.3
    xs = words[4 : 4 + length]
    if turned:
        xs = [f"{word} {rng.choice(NOUNS)}" for word in xs]
    elif form in ("line", "area", "log") or (form in ("bar", "stacked") and rng.random() < 0.3):
        xs = rng.choice([MONTHS[: length + 3], [str(2015 + n) for n in range(length + 2)], ["Q1", "Q2", "Q3", "Q4"]])
    low = -0.6 if form in ("bar", "line", "horizontal") and rng.random() < 0.25 else 0.1
    series = []
    for name in words[:count]:
        ys = [rng.uniform(low, 1) * top for _ in xs]
        if form == "log":
            ys = [10 ** rng.uniform(0.2, 4.8) for _ in xs]
        elif form == "scatter":
            xs = [round(rng.uniform(0, 50), 1) for _ in range(9)]
            ys = [rng.uniform(low, 1) * top for _ in xs]
        elif form == "dense":
            xs = [str(date(2023, 1, 1) + timedelta(n)) for n in range(240)] if seed % 24 < 12 else list(range(240))
            walk = accumulate(rng.gauss(0, 0.02) for _ in xs)
            ys = [top * (0.6 * len(series) + 1 + y + 0.1 * math.sin(n / 17)) for n, y in enumerate(walk)]
        series.append({"name": name, "x": xs, "y": [float(f"{y:.3g}") for y in ys]})
    return {
        "form": form,
        "series": series,
        "title": f"{words[12]} by {rng.choice(NOUNS)}",
        "x_label": rng.choice(["", "Period", "Segment"]),
        "y_label": rng.choice(["", "Amount", "Total requests"]),
        "legend": rng.choice(["top", "right", "bottom"]) if count > 1 or rng.random() < 0.5 else "",
        "dark": rng.random() < 0.25,
        "turned": rng.choice([30, 45, 90]) if turned else 0,
        "printed": form in ("bar", "horizontal", "pie", "ring", "stacked") and rng.random() < 0.3,
        "suffix": "%" if top == 100 and form != "log" else "",
        "smooth": rng.random() < 0.3,
        "markers": rng.random() < 0.5,
        "size": rng.choice([(640, 400), (800, 480), (900, 420), (560, 420)]),
        "scale": rng.choice([1, 1, 1.25, 1.5, 2]),
        "jpeg": rng.random() < 0.12,
        "variant": rng.randrange(1000),
    }


def diagram(seed: int) -> dict:
    rng = random.Random(seed)
    labels = rng.sample([f"{verb} {noun}" for verb in VERBS for noun in NOUNS], rng.randint(4, 9))
    pairs = {(rng.randrange(max(0, n - 3), n), n) for n in range(1, len(labels))}
    for _ in range(rng.randint(0, 4)):
        pair = tuple(rng.sample(range(len(labels)), 2))
        if pair[::-1] not in pairs or rng.random() < 0.5:
            pairs.add(pair)
    shapes = ["box", "box", "rounded", "rounded", "ellipse", "diamond", "cylinder"]
    return {
        "nodes": [{"label": label, "shape": rng.choice(shapes)} for label in labels],
        "edges": [
            {
                "from": a,
                "to": b,
                "label": rng.choice(["", "", "", "yes", "no", "on error", "done"]),
                "dashed": rng.random() < 0.08,
            }
            for a, b in sorted(pairs)
        ],
        "group": [1, 2] if rng.random() < 0.3 else [],
        "across": rng.random() < 0.4,
        "dark": rng.random() < 0.2,
        "scale": rng.choice([1, 1, 1.5, 2]),
        "jpeg": rng.random() < 0.1,
        "variant": rng.randrange(1000),
    }
