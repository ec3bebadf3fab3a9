"""What PoCL, the default CPU runtime, needs in order to be safe and quick."""

import atexit
import os
import re
import shutil
import tempfile

_SCALARS = {
    "integer": ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"],
    "real": ["float", "double"],
}
_UNARY = (
    "fabs sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos "
    "atan sinh cosh tanh asinh acosh atanh floor ceil trunc rint erf erfc tgamma lgamma"
)
# The builtins that we declare ourselves: names, the kinds of type T, and the signature.
_BUILTINS = [
    (_UNARY, ["real"], "{T} @({T})"),
    ("pow fmod hypot atan2 copysign nextafter fmax fmin", ["real"], "{T} @({T}, {T})"),
    ("fma", ["real"], "{T} @({T}, {T}, {T})"),
    ("isnan isinf isfinite signbit", ["real"], "{MASK} @({T})"),
    ("ilogb", ["real"], "int{N} @({T})"),
    ("ldexp", ["real"], "{T} @({T}, int{N})"),
    ("min max", ["integer", "real"], "{T} @({T}, {T})"),
    ("clamp", ["integer", "real"], "{T} @({T}, {T}, {T})"),
    ("mul_hi rotate", ["integer"], "{T} @({T}, {T})"),
    ("popcount clz", ["integer"], "{T} @({T})"),
    ("abs", ["integer"], "{U} @({T})"),
]
_FIXED = {
    "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups": [
        "size_t @(uint)"
    ],
    "barrier": ["void __attribute__((convergent)) @(cl_mem_fence_flags)"],
    "any": [f"int @({kind}{n})" for kind in ("int", "long") for n in (2, 4, 8, 16)],
}


def prepare_environment() -> None:
    # Otherwise every new local size compiles the kernel again.
    os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")
    # We keep binaries in our own checked cache. PoCL's aborts on a truncated file, grows without
    # bound, and makes the device vanish where the home folder is read-only.
    if os.environ.get("POCL_CACHE_DIR", "") in ("", os.environ.get("_CLARRAY_POCL_SCRATCH")):
        scratch, owner = tempfile.mkdtemp(prefix="clarray-pocl-"), os.getpid()
        os.environ["POCL_CACHE_DIR"] = os.environ["_CLARRAY_POCL_SCRATCH"] = scratch
        atexit.register(_remove_scratch, scratch, owner)


def _remove_scratch(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked child
        shutil.rmtree(folder, ignore_errors=True)


def linker() -> str | None:
    return shutil.which("ld")


def with_own_header(source: str) -> str:
    """`source` after declarations of the builtins that it names, for `-D_OPENCL_H_`.

    PoCL 3.0 spends 200 ms of every build on parsing the standard header. Each name is declared for
    all types, so overloads resolve as usual; a builtin that is missing here fails the build.
    """
    names = set(re.findall(r"\b(\w+)\(", source))
    widths = sorted(
        {"", "2", *re.findall(r"(?:char|short|int|long|float|double)(2|3|4|8|16)\b", source)}
    )
    declared = [
        signature.replace("@", name)
        for group, signatures in _FIXED.items()
        for name in sorted(names.intersection(group.split()))
        for signature in signatures
    ]
    for group, kinds, signature in _BUILTINS:
        for name in sorted(names.intersection(group.split())):
            for scalar in (scalar for kind in kinds for scalar in _SCALARS[kind]):
                declared += [_declare(signature, name, scalar, lanes) for lanes in widths]
    for name in sorted(names):
        declared += _sized_builtin(name)
    return "".join(f"__attribute__((overloadable)) {line};\n" for line in declared) + source


def _declare(signature: str, name: str, scalar: str, lanes: str) -> str:
    mask = ("long" if scalar == "double" and lanes else "int") + lanes
    unsigned = f"u{scalar.removeprefix('u')}{lanes}"
    return signature.replace("@", name).format(T=scalar + lanes, N=lanes, MASK=mask, U=unsigned)


def _sized_builtin(name: str) -> list[str]:
    """Declarations of a builtin that has a type or a width in its name."""
    match = re.fullmatch(r"(convert_[a-z]+|v(?:load|store)(?:_half)?)(\d*)", name)
    if not match:
        return []
    stem, n = match.groups()
    scalars = [*_SCALARS["integer"], *_SCALARS["real"]]
    if stem.startswith("convert"):
        return [f"{name.removeprefix('convert_')} {name}({scalar}{n})" for scalar in scalars]
    pairs = {
        "vload_half": [("float", "half")],
        "vstore_half": [("float", "half"), ("double", "half")],
    }.get(stem, [(scalar, scalar) for scalar in scalars])
    return [
        f"{value}{n} {name}(size_t, const {space} {stored} *)"
        if stem.startswith("vload")
        else f"void {name}({value}{n}, size_t, {space} {stored} *)"
        for value, stored in pairs
        for space in ("global", "local", "private")
    ]


def declares_all_builtins(source: str) -> bool:
    """Whether each function that `source` calls is its own or one that we can declare.

    A failed attempt would print the compiler's error count to the user's terminal.
    """
    code = re.sub(r"//.*|/\*.*?\*/", "", source)
    own = re.findall(r"^(?:#define |(?!#)\S[^\n(]*?[ *])(\w+)\(", code, re.MULTILINE)
    ours = " ".join([*_FIXED, *(group for group, _, _ in _BUILTINS)]).split()
    unknown = set(re.findall(r"\b(\w+)\(", code)) - {*own, *ours, "sizeof", "defined"}
    return all(name.startswith(("as_", "__")) or _sized_builtin(name) for name in unknown)
