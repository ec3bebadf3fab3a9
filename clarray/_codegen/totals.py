"""Source of a reducer's running total, for any kernel that reduces.

A total called `x` is the struct `x_t` of vectors or scalars, with these functions:

| Function                                   | Gives                                              |
|--------------------------------------------|----------------------------------------------------|
| `empty_x()`                                | the total of no elements                           |
| `append_x(total, value, [position,] live)` | the total with the first `live` lanes of `value`   |
| `merge_x(a, b)`                            | the total of both                                  |
| `finish_x(total, divisor)`                 | the result, as it is written to memory             |
| `combine_x`, from `Total.team`             | the total of a team of work-items                  |
| `fold_x(total)`, from `Total.fold`         | the total of all lanes                             |
"""

from typing import NamedTuple

from .._meta.dtypes import C_TYPES, INT32, DType
from .._meta.reducers import Reducer
from . import expressions, templates
from .expressions import stored_type, value_type
from .library import type_names


class Total(NamedTuple):
    name: str
    reducer: Reducer
    width: int = 1
    position: DType = INT32
    rising: bool = False  # whether each lane's positions are appended in rising order
    divides: bool = True  # whether the divisor may be other than 1; a division is slow to build

    @property
    def fields(self) -> dict[str, DType]:
        value = self.reducer.accumulator
        if self.reducer.finds_moments:
            return dict.fromkeys(("count", "centre", "sum", "squares"), value)
        if self.reducer.finds_position:
            return {"value": value, "position": self.position}
        return dict.fromkeys(("value", "error") if self.reducer.compensated else ("value",), value)

    @property
    def nbytes(self) -> int:
        sizes = [expressions.value_bytes(dtype) for dtype in self.fields.values()]
        return len(sizes) * max(sizes) * self.width

    def source(self) -> str:
        reducer, width = self.reducer, self.width
        if reducer.finds_moments:
            return self._fill("totals/moments") + self._finish()
        if reducer.compensated:
            return self._fill("totals/compensated") + self._finish()
        operate = expressions.function(f"operate_{self.name}", reducer.operation, width)
        kind = "position" if reducer.finds_position else "value"
        return f"{operate}\n{self._fill(f'totals/{kind}')}{self._finish()}"

    def team(self) -> str:
        return self._fill("team")

    def _lane(self, total: str, index: int, single: "Total") -> str:
        parts = (expressions.lane(f"{total}.{field}", index, self.width) for field in self.fields)
        return f"({single.name}_t){{{', '.join(parts)}}}"

    def fold(self, single: "Total") -> str:
        """Merges the lanes pairwise, into a total of the type `single`."""
        parts = [self._lane("a", k, single) for k in range(self.width)]
        while half := len(parts) // 2:
            pairs = zip(parts[:half], parts[half:], strict=True)
            parts = [f"merge_{single.name}({a}, {b})" for a, b in pairs]
        head = f"{single.name}_t fold_{self.name}({self.name}_t a)"
        return templates.function(head, [f"return {parts[0]};"])

    def _fill(self, file: str) -> str:
        reducer, width, dtype = self.reducer, self.width, self.reducer.accumulator
        values = {
            **type_names(C_TYPES[dtype], expressions.suffix(width)),
            "name": self.name,
            "Total": f"{self.name}_t",
            "P": value_type(self.position, width),
            "no_position": expressions.literal(0, self.position, width),
            "neutral": expressions.literal(0 if reducer.ordered else reducer.neutral, dtype, width),
            # Compared as chars, since Rusticl gets a 64-bit selection by a wider test wrong.
            "lanes": expressions.lane_numbers("char", width),
            "first_lane": expressions.lane("", 0, width),
            "rising": int(self.rising),
        }
        return templates.fill(templates.read(f"reduction/{file}.cl"), values) + "\n"

    def _finish(self) -> str:
        reducer, width = self.reducer, self.width
        result, wide = reducer.result, reducer.accumulator
        outcome = self.position if reducer.finds_position else wide
        value = expressions.cast("outcome", outcome, result, width)
        lines = [
            f"const {value_type(outcome, width)} outcome = outcome_{self.name}(total);",
            f"{value_type(result, width)} value = {value};",
        ]
        if reducer.can_divide and self.divides:
            # As in NumPy, the total is rounded, or overflows, before it is divided.
            total, kind = expressions.cast("value", result, wide, width), value_type(wide, width)
            quotient = f"divide_{kind}({total}, ({kind})(({C_TYPES[wide]})divisor))"
            quotient = expressions.cast(quotient, wide, result, width)
            lines.append(f"if (divisor != 1) value = {quotient};")
        lines.append(f"return {expressions.encode('value', result, width)};")
        head = f"{stored_type(result, width)} finish_{self.name}({self.name}_t total, long divisor)"
        return templates.function(head, lines)
