"""Write the tables of docs/accuracy.md from the measurements that are kept beside this file."""

import json
import math
from pathlib import Path
from typing import Any

from .errors import Worst
from .functions import ALLOWANCES, DTYPES, Function, inexact_functions

COLUMNS = ["PoCL", "NVIDIA"]
PAGE = Path(__file__).parents[2] / "docs" / "accuracy.md"
_MARK = "<!-- `python -m conformance.accuracy.page` writes the rest of this page. -->\n"


def _file(column: str) -> Path:
    return Path(__file__).with_name(f"measured_{column.lower()}.json")


def publish(column: str, device: Any, points: int, worst: dict[str, dict[str, Worst]]) -> None:
    ulps = {name: " / ".join(map(_rounded_up, kinds.values())) for name, kinds in worst.items()}
    driver = device._handle.driver_version
    measured = {"device": device.name, "driver": driver, "points": points, "ulps": ulps}
    _file(column).write_text(json.dumps(measured, indent=1, sort_keys=True) + "\n")
    PAGE.write_text(text(), encoding="utf-8")


def _rounded_up(worst: Worst) -> str:
    return f"{math.ceil(worst.ulps * 100) / 100:.2f}" if math.isfinite(worst.ulps) else "inf"


def text() -> str:
    measured = {x: json.loads(_file(x).read_text()) for x in COLUMNS if _file(x).exists()}
    devices = [[x, m["device"], m["driver"], f"{m['points']:,}"] for x, m in measured.items()]
    allowances = [
        [f"`{name}`" + ", complex" * (x.kind == "c"), x.description]
        for name, x in ALLOWANCES.items()
    ]
    sections = [
        PAGE.read_text(encoding="utf-8").partition(_MARK)[0] + _MARK,
        _table(["Column", "Device", "Driver", "Points"], devices),
        "### Real functions\n",
        _errors(DTYPES[:3], measured),
        "### Complex functions\n\nThe error of the value, and after the slash that of a part.\n",
        _errors(DTYPES[3:], measured),
        "### Other units\n\nFor a function marked †, the unit is the last place of this size,"
        " where it exceeds the value's.\n",
        _table(["Function", "Size"], allowances),
    ]
    return "\n".join(sections)


def _errors(dtypes: list[str], measured: dict[str, Any]) -> str:
    widest: dict[str, Function] = {x.name: x for x in inexact_functions(dtypes[-1])}
    cells = [(dtype, column) for dtype in dtypes for column in measured]
    rows = [
        [f"`{name}`" + " †" * bool(function.allowance), str(function.bound)]
        + [measured[column]["ulps"].get(f"{name} {dtype}", "") for dtype, column in cells]
        for name, function in sorted(widest.items(), key=lambda item: ("." in item[0], item[0]))
    ]
    return _table(["Function", "Bound", *(" ".join(cell) for cell in cells)], rows)


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (head, *rows)]
    return "".join([lines[0], "|---" * len(head) + "|\n", *lines[1:]])


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
