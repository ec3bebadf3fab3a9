"""Draws docs/performance.svg from the table of speed against size in docs/performance.md."""

import math
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
COLOURS = {"clarray": "#1f6fb2", "CuPy": "#e08a1e"}
SIZES, RATIOS = range(1, 8), range(-2, 5)  # powers of ten
LEFT, TOP, WIDTH, HEIGHT = 70, 36, 600, 300


def table() -> list[dict[str, float]]:
    page = (DOCS / "performance.md").read_text()
    section = page.split("## Speed against size")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    numbers = ([float(cell.replace(",", "").rstrip("x")) for cell in row] for row in rows)
    return [dict(zip(head, row, strict=True)) for row in numbers]


def _share(value: float, powers: range) -> float:
    return (math.log10(value) - powers[0]) / (powers[-1] - powers[0])


def _x(size: float) -> float:
    return round(LEFT + WIDTH * _share(size, SIZES), 1)


def _y(ratio: float) -> float:
    return round(TOP + HEIGHT * (1 - _share(ratio, RATIOS)), 1)


def _text(x: float, y: float, words: str, anchor: str, colour: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def chart() -> str:
    bottom, rows = TOP + HEIGHT, table()
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    parts.append(_text(LEFT, 20, "Speed over NumPy on an NVIDIA H200", "start"))
    for ratio in (10**power for power in RATIOS):
        colour = "#222" if ratio == 1 else "#ddd"
        parts.append(f'<path d="M{LEFT} {_y(ratio)}h{WIDTH}" stroke="{colour}"/>')
        parts.append(_text(LEFT - 8, _y(ratio) + 4, f"{ratio:,}x", "end"))
    parts += [_text(_x(10**power), bottom + 18, f"{10**power:,}", "middle") for power in SIZES]
    parts.append(_text(LEFT + WIDTH / 2, bottom + 38, "elements", "middle"))
    for name, colour in COLOURS.items():
        points = " ".join(f"{_x(row['Elements'])},{_y(row[name])}" for row in rows)
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(_text(LEFT + WIDTH + 8, _y(rows[-1][name]) + 4, name, "start", colour))
    size = f'width="{LEFT + WIDTH + 70}" height="{bottom + 50}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "performance.svg").write_text(chart())
