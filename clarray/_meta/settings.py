"""The settings that the environment gives, read once on import."""

import os


def _choice(name: str, *choices: str) -> str:
    """The variable's value; the first choice is the default."""
    value = os.environ.get(name) or choices[0]
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


class Settings:
    __slots__ = ("debug", "fallback", "fusion", "host_scalars", "running_script", "tier")

    def __init__(self) -> None:
        self.fallback = _choice("CLARRAY_FALLBACK", "warn", "ignore", "error")
        self.host_scalars = _choice("CLARRAY_SCALARS", "device", "host") == "host"
        self.fusion = _choice("CLARRAY_FUSION", "1", "0") == "1"
        # 1 prints launches and builds; 2 also prints kernel source.
        self.debug = int(_choice("CLARRAY_DEBUG", "0", "1", "2"))
        # Set by `clarray run`.
        self.running_script = False
        # "generic" or "fused" overrides the choice of compile tier, so that tests reach both.
        self.tier: str | None = None


settings = Settings()
