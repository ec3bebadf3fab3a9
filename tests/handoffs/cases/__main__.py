"""Prints the outcome of every case in every round, as JSON. The arguments name the modules."""

import importlib
import json
import sys

import numpy as np

# The side of the arrays, and their placement.
ROUNDS = {"on the device": (8, "device"), "small": (8, "auto"), "large": (400, "auto")}


def outcome(case, side):
    try:
        return " ".join(str(case(side)).split())
    except ModuleNotFoundError as error:
        return f"MISSING {error.name}"
    except Exception as error:
        return f"RAISED {type(error).__name__}: {error}"


def place(placement):
    if np.__name__ == "clarray":
        np._meta.settings.settings.placement = placement


if __name__ == "__main__":
    outcomes = {"array": type(np.zeros(1)).__module__}
    for module in map(importlib.import_module, sys.argv[1:]):
        for title, (side, placement) in ROUNDS.items():
            place(placement)
            for name, case in list(vars(module).items()):
                if getattr(case, "__module__", "") == module.__name__ and name[0].islower():
                    outcomes.setdefault(name, {})[title] = outcome(case, side)
    print(json.dumps(outcomes))
