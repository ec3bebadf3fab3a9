"""Changes to a finished program, for devices that need them. See `kernels/adaptations/`."""

import re

from . import templates
from .body import Source

# The parameter that `with_loop_guard` gives to each kernel, after all others.
LOOP_ALARM = "clarray_loop_alarm"

_TOKEN = re.compile(
    r"//[^\n]*|/\*.*?\*/|(?P<brace>[{}])|(?P<way_out>\breturn\s*;)"
    r"|(?P<head>\b(?:__)?kernel\s+(?:__attribute__\(\(.*?\)\)\s*)?void\s+\w+\s*\([^{};]*[\w)\]])"
    r"(?=\s*\)\s*\{)",
    re.DOTALL,
)


def in_pieces(source: Source) -> Source:
    return _after("pieces", source)


def with_exact_division(source: Source) -> Source:
    is_needed = "CLARRAY_EXACT_DIVISION" in source.text
    return _after("exact_division", source) if is_needed else source


def with_loop_guard(source: Source) -> Source:
    """Each kernel tries one more loop wherever it ends. No line moves."""
    trial = f"try_one_more_loop({LOOP_ALARM});"
    depth, is_in_kernel = 0, False

    def guarded(token: re.Match[str]) -> str:
        nonlocal depth, is_in_kernel
        if token["head"] and not re.search(r"\(\s*void$", token[0]):
            depth, is_in_kernel = 0, True
            return f"{token[0]}, global loop_alarm_t *{LOOP_ALARM}"
        if token["brace"] and is_in_kernel:
            depth += 1 if token[0] == "{" else -1
            is_in_kernel = depth > 0
            return token[0] if is_in_kernel else f"{trial} }}"
        return f"return {trial}" if token["way_out"] and is_in_kernel else token[0]

    return _after("loop_guard", source._replace(text=_TOKEN.sub(guarded, source.text)))


def _after(name: str, source: Source) -> Source:
    return source._replace(text=templates.read(f"adaptations/{name}.cl") + source.text)
