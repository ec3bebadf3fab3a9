"""Functions and classes that we define in the place of NumPy's.

Under `clarray run`, libraries and pickles get NumPy's own for them.
"""

import copyreg
import functools
import operator
from collections.abc import Callable
from typing import Any, TypeVar

from .._meta.settings import settings
from .wrapping import StandIn

F = TypeVar("F", bound=Callable[..., Any])


def pickled_as(original: Any) -> tuple[Any, ...]:
    """What `__reduce__` returns for an object that is to be unpickled as another."""
    return operator.getitem, ((original,), 0)


class Function(StandIn):
    def __init__(self, function: Callable[..., Any], original: Any) -> None:
        StandIn.__init__(self, original)
        functools.update_wrapper(self, function)

    @property
    def __call__(self) -> Any:
        return self.__wrapped__  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return repr(self.__call__)

    def __reduce__(self) -> Any:
        return pickled_as(self._original) if settings.running_script else self.__qualname__  # type: ignore[attr-defined]

    def __deepcopy__(self, memo: Any) -> Any:
        return self


def stands_for(original: Any) -> Callable[[F], F]:
    return lambda function: Function(function, original)  # type: ignore[return-value]


class Extension(type):
    """The metaclass of a class that extends its base, one of NumPy's, under the same name."""

    def __numpy_class__(cls) -> Any:
        """A user's subclass stands for itself."""
        return cls if isinstance(cls.__base__, Extension) else cls.__base__

    def __instancecheck__(cls, value: Any) -> bool:
        return issubclass(type(value), cls)

    def __subclasscheck__(cls, other: type) -> bool:
        kind = cls.__numpy_class__() if settings.running_script else cls
        return type.__subclasscheck__(kind, other)


def _reduce_class(kind: Any) -> Any:
    original = kind.__numpy_class__() if settings.running_script else kind
    return kind.__qualname__ if original is kind else pickled_as(original)


def pickle_as_numpys(metaclass: type) -> None:
    copyreg.pickle(metaclass, _reduce_class)


pickle_as_numpys(Extension)
