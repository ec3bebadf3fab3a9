"""The standard library's functions that call a library's function with the user's arrays."""

# By qualified name: the function is the first argument, or the one with this keyword.
APPLIERS: dict[str, str | None] = {
    **dict.fromkeys(["map", "filter", "reduce", "starmap", "to_thread"]),
    **dict.fromkeys(["Executor.map", "ThreadPoolExecutor.submit"]),
    **dict.fromkeys(["Pool.apply", "Pool.apply_async", "Pool.imap", "Pool.imap_unordered"]),
    **dict.fromkeys(["Pool.map", "Pool.map_async", "Pool.starmap"]),
    **dict.fromkeys(["max", "min", "sorted"], "key"),
    **dict.fromkeys(["Thread", "Process", "ForkProcess"], "target"),
}
