"""The sizes and counts at which the engine changes its course. Sizes count elements."""

from dataclasses import dataclass


@dataclass(slots=True)
class Thresholds:
    # Work on no more elements is bound by its launch, not by its kernel.
    small: int = 2**15

    # Bounds on what stays pending.
    # A longer kernel takes too long to build.
    graph_nodes: int = 100
    # More would spill a GPU's registers.
    kernel_operands: int = 32
    # Each write searches all pending values for its readers.
    pending_values: int = 64
    # Dead values are dropped from the list of pending ones when it is this long.
    pending_list: int = 256
    # Once such searches have passed this many unrelated Nodes, storing those is cheaper.
    search_debt: int = 20_000
    # A loop of changing shapes fills a cache of plans, which the garbage collector then walks.
    plans: int = 512
    # With a structure goes the count that has earned it a kernel.
    structures: int = 4096

    # A value of at most this many additions is cheaper to compute again than to store.
    light_weight: int = 4

    # rules/broadcasts: a light value is stored after all if its division would repeat so often.
    repeated_divisions: float = 2**22
    # rules/extra_outputs: any size gains, since the alternative is another kernel.
    extra_output_size: float = 0
    # rules/joins: below this, the build for each set of pieces costs more than the passes saved.
    joined_size: float = 2**15
    # rules/long_graphs: how many of the latest values are tried as the place to cut.
    named_cuts: int = 50
    # rules/memos: a count or a check takes a wait at any size.
    remembered_size: float = 0
    # rules/promises: each holds a row in registers.
    promises: int = 4
    # Shorter rows spend more on combining than on reading.
    promised_row: int = 16
    # A longer kernel of rows takes too long to build.
    row_kernel_steps: int = 160
    # rules/reshapes, and products of windows: a smaller copy costs less than a kernel's build.
    uncopied_size: float = 2**18
    # rules/rolls: a smaller roll is two copies, which need no build.
    rolled_size: float = 2**15
    # rules/selections: how many may wait.
    selections: int = 4
    # More additions than this on all elements may cost more than a count and a compaction.
    selection_weight: int = 40
    cpu_selection_weight: int = 10
    # rules/stencils: below this, the launch for the margins costs more than the pass saved.
    stencil_size: float = 2**18
    # rules/tiers: this many generic launches have taken about as long as a build is worth.
    hot_launches: int = 200
    # Most programs have fewer structures, and on a GPU then build no generic kernel.
    early_structures: int = 32
    # A heavier one takes longer to build than a generic kernel.
    early_weight: int = 32
    # Work that takes a generic kernel as long as this many launches gets its own at once.
    cold_launches: int = 64
    # rules/unread_outputs: leaving one out takes a build, which only this much traffic repays.
    watched_size: float = 2**18
    # Fewer turns may be a loop's first, before its value is read.
    unread_times: int = 6
    # rules/view_pushdown: the copies of a graph lengthen the build.
    pushed_nodes: int = 128
    # An axis of a pending value up to this long is reduced by operations on its slices, which fuse.
    sliced_axis: int = 4
    # A smaller value gains too little for the build.
    sliced_size: float = 2**15
    # plans/fused: a CPU's work-item takes a block that stays in its cache.
    cpu_block: int = 2**14


thresholds = Thresholds()
