"""Passing structs in memory, for a kernel whose parameters are more than its device takes."""

import re

# Ends the name of a parameter that now points to its struct.
IN_MEMORY = "_in_memory"

_STRUCT = re.compile(r"typedef struct \{[^{}]*\} (\w+);")
_KERNEL_HEAD = re.compile(r"^kernel\b[^{;]*\{", re.MULTILINE)


def with_structs_in_memory(text: str) -> str:
    """Each kernel takes pointers in the place of structs, and starts by copying the structs."""
    structs = "|".join(_STRUCT.findall(text))
    parameter = re.compile(rf"(?:const )?\b({structs}) (\w+)(?=[,)])")

    def rewrite(head: re.Match[str]) -> str:
        found = parameter.findall(head[0])
        copies = [f" {kind} {name} = *{name}{IN_MEMORY};" for kind, name in found]
        return parameter.sub(rf"constant \1 *\2{IN_MEMORY}", head[0]) + "".join(copies)

    return _KERNEL_HEAD.sub(rewrite, text) if structs else text
