"""Source of the kernels that reduce rows and go on computing with the results."""

from .._meta.operations import Operation
from .._meta.reducers import Reducer
from . import expressions, templates
from .body import Body, Fusion, Source, locate, title
from .expressions import stored_type, value_type
from .totals import Total

# The steps that reduce their argument along its row, and how.
RowReducers = tuple[tuple[int, Reducer], ...]


def rows_source(fusion: Fusion, reducers: RowReducers, group: int) -> Source:
    totals = {
        number: Total(f"total{number}", reducer, divides=reducer.divisor != 1)
        for number, reducer in reducers
    }
    header = [templates.definitions(GROUP=group)]
    header += [total.source() + total.team() for total in totals.values()]
    body = _RowBody(fusion, totals)
    return body.program(
        f"rows_{'_'.join(r.name.strip('_') for _, r in reducers)}_with_{title(fusion.steps)}",
        "reduction/rows.cl",
        "\n".join(header),
        [f"global {stored_type(t.reducer.result)} *out_{t.name}" for t in totals.values()],
        locate_unit=locate("unit", list(fusion.axes), fusion.wide_index),
        shared_words=str(max(-(-total.nbytes // 8) for total in totals.values())),
        body="\n".join(body.statements()),
    )


class _RowBody(Body):
    def __init__(self, fusion: Fusion, totals: dict[int, Total]) -> None:
        super().__init__(fusion)
        self._totals = totals

    def _apply(
        self, number: int, operation: Operation, operands: list[str], lines: list[str]
    ) -> str:
        if (total := self._totals.get(number)) is None:
            return super()._apply(number, operation, operands, lines)
        result = total.reducer.result
        values = {
            "name": total.name,
            "Total": f"{total.name}_t",
            "Element": value_type(total.reducer.accumulator),
            "Result": stored_type(result),
            "lanes": ", ".join(f"{operands[0]}.s{k:x}" for k in range(self.width)),
            "divisor": f"p.divisor{number}",
        }
        lines += templates.fill(templates.read("reduction/rows_total.cl"), values).splitlines()
        value = expressions.decode(f"results_{total.name}[slot]", result)
        return f"({value_type(result, self.width)})({value})"

    def _store(self) -> list[str]:
        return templates.block("if (exists)", super()._store())
