"""The settings that the environment gives, read once on import."""

import os
import re

# Whether the host path was compiled when clarray was installed.
IS_COMPILED = not __file__.endswith(".py")


def _choice(name: str, *choices: str) -> str:
    """The variable's value; the first choice is the default."""
    value = os.environ.get(name) or choices[0]
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _size(name: str) -> int | None:
    """A number of bytes, with an optional K, M or G for powers of 1024."""
    value = os.environ.get(name)
    if not value:
        return None
    if not (match := re.fullmatch(r"(\d+)([KMG]?)", value.upper())):
        raise ValueError(
            f"{name} must be a number of bytes such as 4096, 512M or 8G, not {value!r}"
        )
    return int(match[1]) << 10 * " KMG".index(match[2] or " ")


class Settings:
    __slots__ = (
        "debug",
        "fallback",
        "fusion",
        "host_scalars",
        "memory_limit",
        "narrows_float64",
        "_placement",
        "forces_device",
        "forces_host",
        "running_script",
        "tier",
    )

    def __init__(self) -> None:
        self.placement = _choice("CLARRAY_PLACEMENT", "auto", "device", "host")
        self.narrows_float64 = _choice("CLARRAY_FLOAT64", "host", "narrow") == "narrow"
        self.fallback = _choice("CLARRAY_FALLBACK", "warn", "ignore", "error")
        self.host_scalars = _choice("CLARRAY_SCALARS", "device", "host") == "host"
        self.fusion = _choice("CLARRAY_FUSION", "1", "0") == "1"
        self.memory_limit = _size("CLARRAY_MEMORY_LIMIT")
        # 1 prints launches and builds; 2 also prints kernel source.
        self.debug = int(_choice("CLARRAY_DEBUG", "0", "1", "2"))
        # Set by `clarray run`.
        self.running_script = False
        # "generic" or "fused" overrides the choice of compile tier, so that tests reach both.
        self.tier: str | None = None

    @property
    def placement(self) -> str:
        return self._placement

    @placement.setter
    def placement(self, value: str) -> None:
        self._placement = value
        # Every operation asks.
        self.forces_device, self.forces_host = value == "device", value == "host"


settings = Settings()
