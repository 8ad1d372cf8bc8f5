"""The README's chart, drawn from the speed table in docs/figures.md."""

import re
from html import escape

ROW_PX, LEFT_PX, WIDTH_PX, UNIT_PX = 30, 300, 720, 48
SPEED_ROW = re.compile(r"^\| ([^|]+) \| [\d.]+ s \| ([^|]+) \| [\d.]+ s \| \**([\d.]+)", re.MULTILINE)


def speed_chart(figures: str) -> str:
    rows = SPEED_ROW.findall(figures)
    height, even = ROW_PX * (len(rows) + 2), LEFT_PX + UNIT_PX
    shapes = [
        f'<rect width="{WIDTH_PX}" height="{height}" fill="white"/>',
        f'<text x="{LEFT_PX}" y="22" font-weight="bold">Times as fast as the peer, on two cores</text>',
    ]
    for number, (work, peer, ratio) in enumerate(rows, 1):
        y, length = ROW_PX * number + 6, round(float(ratio) * UNIT_PX)
        shapes += [
            f'<text x="{LEFT_PX - 10}" y="{y + 15}" text-anchor="end">{escape(f"{work}, against {peer}")}</text>',
            f'<rect x="{LEFT_PX}" y="{y}" width="{length}" height="20" fill="#4f46e5"/>',
            f'<text x="{max(even, LEFT_PX + length) + 6}" y="{y + 15}">{ratio}</text>',
        ]
    shapes += [
        f'<path d="M{even} {ROW_PX}V{height - 22}" stroke="#f59e0b" stroke-width="2"/>',
        f'<text x="{even}" y="{height - 8}" text-anchor="middle">as fast</text>',
    ]
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH_PX} {height}" width="{WIDTH_PX}"'
    return "\n".join([f'<svg {frame} font-family="sans-serif" font-size="13">', *shapes, "</svg>\n"])
