"""Tables in many styles, drawn by Chromium as screenshots and PDFs, and how exactly `extract_text` reads them.

uv run --group bench python -m scripts.benchmark.tables FOLDER [--seed N] [--pages N]
"""

import argparse
import json
import random
import shutil
from html import escape
from pathlib import Path

WORDS = """harbour ledger copper meadow signal winter orchard velvet lantern timber canyon parcel garden rocket marble
pepper island valley anchor button forest silver window travel market""".split()  # noqa: SIM905
FONTS = ["Liberation Sans", "Liberation Serif", "DejaVu Sans", "Noto Sans", "Noto Serif"]
STYLES = {
    "grid": "td,th{border:1px solid #b8bcc4}",
    "rows": "td,th{border-bottom:1px solid #dfe2e8}",
    "striped": "tbody tr:nth-child(odd){background:#eef0f3}",
    "book": "table{border-block:2px solid #333}thead{border-bottom:1px solid #333}",
    "bare": "",
    "banded": "th{background:#274472;color:#fff}td{border-bottom:1px solid #ccd}",
    "card": "div{border:1px solid #d5d8de;border-radius:10px;padding:14px}td{border-top:1px solid #e6e8ec}",
}


def words(rng, least, most):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most))).capitalize()


KINDS = {
    "Amount": lambda rng: f"{rng.uniform(1, 20000):,.2f}",
    "Paid in": lambda rng: f"£{rng.uniform(1, 900):.2f}",
    "Units": lambda rng: str(rng.randint(0, 400)),
    "Share of total": lambda rng: f"{rng.uniform(-20, 99):.1f}%",
    "Date": lambda rng: f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
    "Owner": lambda rng: words(rng, 1, 2),
    "Description": lambda rng: words(rng, 2, 9),
    "Done": lambda rng: rng.choice("✓✗"),
}


def random_page(rng):
    """A page, and the rows of its table."""
    names = rng.sample(sorted(KINDS), rng.randint(2, 5))
    body = [
        [words(rng, 1, 3), *("" if rng.random() < 0.18 else KINDS[name](rng) for name in names)]
        for _ in range(rng.randint(3, 11))
    ]
    rows, style = [["Item", *names], *body], rng.choice(sorted(STYLES))
    aligns = [
        "left",
        *("left" if name in ("Owner", "Description") else rng.choice(["right", "center"]) for name in names),
    ]

    def row(cells, tag):
        return "<tr>" + "".join(f"<{tag} align={a}>{escape(c)}</{tag}>" for a, c in zip(aligns, cells, strict=True))

    head = row(rows[0], "th")
    if style == "grid" and len(names) > 2:
        head = f"<tr><th><th colspan={len(names)}>Results of the year" + head
        rows.insert(0, ["", "Results of the year", *[""] * (len(names) - 1)])
    return rows, (
        f"<meta charset=utf-8><style>body{{font:{rng.randint(13, 17)}px/{rng.choice([1.2, 1.35, 1.5])} "
        f"'{rng.choice(FONTS)}';margin:24px}}table{{border-collapse:collapse;width:{rng.choice([70, 85, 100])}%}}"
        f"td,th{{padding:{rng.choice([3, 6, 10, 14])}px {rng.choice([8, 12, 18])}px;"
        f"vertical-align:{rng.choice(['top', 'middle'])}}}td[align=right],td[align=center]{{white-space:nowrap}}"
        f"{STYLES[style]}</style><h2>{words(rng, 2, 3)}</h2><p>{words(rng, 8, 40)}.</p>"
        f"<div><table><thead>{head}</thead><tbody>{''.join(row(cells, 'td') for cells in body)}</table></div>"
        f"<p>{words(rng, 2, 20)}.</p>"
    )


def render(folder, seed, pages):
    from playwright.sync_api import sync_playwright

    rng, truth = random.Random(seed), {}
    folder.mkdir(parents=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.set_viewport_size({"width": 960, "height": 400})
        for number in range(pages):
            rows, html = random_page(rng)
            page.set_content(html)
            path = folder / f"{number:02}.{'pdf' if number % 3 == 2 else 'png'}"
            if path.suffix == ".pdf":
                page.pdf(path=path, width="960px", height="1600px", print_background=True)
            else:
                page.screenshot(path=path, full_page=True)
            truth[path.name] = rows
    (folder / "truth.json").write_text(json.dumps(truth), encoding="utf-8")


def score(folder):
    from local_eyes import extract_text

    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    exact = shaped = 0
    for name, rows in truth.items():
        text = extract_text(folder / name, use_model=False).text
        read = [line.split("\t") for line in text.split("\n") if "\t" in line]
        exact += read == rows
        shaped += [list(map(bool, row)) for row in read] == [list(map(bool, row)) for row in rows]
        if read != rows:
            print(name, next((pair for pair in zip([*read, None], rows, strict=False) if pair[0] != pair[1]), "extra"))
    print(f"{exact} of {len(truth)} right in every character; {shaped} with every cell in its place")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pages", type=int, default=60)
    options = parser.parse_args()
    if not options.folder.exists():
        render(options.folder, options.seed, options.pages)
    score(options.folder)
