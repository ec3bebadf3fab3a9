"""Files of known failures: a cause in square brackets, then the names that fail for it.

In a name, `*` stands for any text.
"""

import re
from collections import Counter
from pathlib import Path

UNEXPLAINED = "UNEXPLAINED"


class KnownFailures:
    def __init__(self, file: Path) -> None:
        self._causes: list[tuple[re.Pattern[str], str]] = []
        cause = UNEXPLAINED
        for line in file.read_text().splitlines():
            if line.startswith("["):
                cause = line[1:-1]
            elif line:
                self._causes.append((re.compile(re.escape(line).replace(r"\*", ".*")), cause))

    def cause_of(self, name: str) -> str:
        return next((cause for p, cause in self._causes if p.fullmatch(name)), UNEXPLAINED)

    def report(self, failures: dict[str, str]) -> int:
        """Print the causes of `failures`, which maps names to messages. Returns an exit status."""
        causes = {name: self.cause_of(name) for name in failures}
        print("\n| Failures | Cause |\n|---:|---|")
        for cause, count in Counter(causes.values()).most_common():
            print(f"| {count} | {cause} |")
        unexplained = [name for name, cause in causes.items() if cause == UNEXPLAINED]
        for name in unexplained:
            print(f"{name}: {' '.join(failures[name].split())[:200]}")
        return int(bool(unexplained))
