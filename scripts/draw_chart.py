"""Draws docs/performance.svg from the table of programs in docs/performance.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
PEERS = {"Over CuPy": "#1f6fb2", "Over `jax.jit`": "#e08a1e", "CPU, over NumPy": "#3a9a5b"}
TICKS = [0.01, 0.1, 1, 10, 100]
LEFT, TOP, WIDTH, BAR, ROW = 150, 44, 560, 7, 28


def ratios_by_program() -> dict[str, list[float | None]]:
    section = (DOCS / "performance.md").read_text().split("## Programs")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    columns = [head.index(peer) for peer in PEERS]
    return {row[0].strip("`*"): [_number(row[k]) for k in columns] for row in rows}


def _number(cell: str) -> float | None:
    return float(found[0]) if (found := re.search(r"[\d.]+", cell)) else None


def _x(ratio: float) -> float:
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + WIDTH * min(max(share, 0), 1), 1)


def _text(x: float, y: float, words: str, anchor: str, colour: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def chart() -> str:
    programs = ratios_by_program()
    bottom = TOP + ROW * len(programs)
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for k, (peer, colour) in enumerate(PEERS.items()):
        parts.append(
            _text(LEFT + WIDTH * (k + 0.5) // 3, 24, peer.replace("`", ""), "middle", colour)
        )
    for tick in TICKS:
        colour = "#222" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{_x(tick)} {TOP - 6}V{bottom}" stroke="{colour}"/>')
        parts.append(_text(_x(tick), bottom + 16, f"{tick}x", "middle"))
    for row, (name, ratios) in enumerate(programs.items()):
        parts.append(_text(LEFT - 10, TOP + ROW * row + 15, name, "end"))
        for k, (ratio, colour) in enumerate(zip(ratios, PEERS.values(), strict=True)):
            if ratio is not None:
                line = f"M{_x(1)} {TOP + ROW * row + BAR * k + BAR // 2}H{_x(ratio)}"
                parts.append(f'<path d="{line}" stroke="{colour}" stroke-width="{BAR - 1}"/>')
    size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 28}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "performance.svg").write_text(chart())
