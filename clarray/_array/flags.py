"""The object behind `array.flags`."""

from typing import Any

_LISTED = ("C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY")
_ABBREVIATIONS = {
    **dict(zip("CFOWAX", _LISTED, strict=True)),
    "B": "BEHAVED",
    "CA": "CARRAY",
    "FA": "FARRAY",
}


class Flags:
    __slots__ = ("_array",)

    writebackifcopy = False

    def __init__(self, array: Any) -> None:
        self._array = array

    @property
    def _described(self) -> Any:
        host = self._array._host
        return self._array._layout if host is None else host.flags

    @property
    def c_contiguous(self) -> bool:
        return bool(self._described.c_contiguous)

    @property
    def f_contiguous(self) -> bool:
        return bool(self._described.f_contiguous)

    @property
    def aligned(self) -> bool:
        return self._array._host is None or bool(self._array._host.flags.aligned)

    @property
    def owndata(self) -> bool:
        memory = self._array._storage.host
        return self._array._base is None and (memory is None or memory.flags.owndata)

    @property
    def writeable(self) -> bool:
        return bool(self._array._writeable)

    @writeable.setter
    def writeable(self, value: bool) -> None:
        base = self._array._base
        if value and base is not None and not base._writeable:
            raise ValueError("cannot set WRITEABLE flag to True of this array")
        self._array._writeable = bool(value)

    contiguous = c_contiguous
    fortran = f_contiguous
    behaved = property(lambda self: self.writeable)
    fnc = property(lambda self: self.f_contiguous and not self.c_contiguous)
    forc = property(lambda self: self.f_contiguous or self.c_contiguous)
    carray = property(lambda self: self.writeable and self.c_contiguous)
    farray = property(lambda self: self.writeable and self.fnc)

    def __getitem__(self, key: str) -> bool:
        name = _ABBREVIATIONS.get(key, key)
        if not name.isupper() or not hasattr(self, name.lower()):
            raise KeyError("Unknown flag")
        return bool(getattr(self, name.lower()))

    def __setitem__(self, key: str, value: bool) -> None:
        if key not in ("W", "WRITEABLE"):
            raise KeyError("Unknown flag")
        self.writeable = value

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle an array's flags")

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __repr__(self) -> str:
        return "".join(f"  {name} : {self[name]}\n" for name in _LISTED)
