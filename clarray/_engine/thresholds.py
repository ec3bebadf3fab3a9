"""The sizes and counts at which the engine changes its course. Sizes count elements."""


class Thresholds:
    def __init__(self) -> None:
        # Work on no more elements is bound by its launch, not by its kernel.
        self.small = 2**15

        # Bounds on what stays pending.
        # A longer kernel takes too long to build.
        self.graph_nodes = 100
        # More would spill a GPU's registers.
        self.kernel_operands = 32
        # Each write searches all pending values for its readers.
        self.pending_values = 64
        # Dead values are dropped from the list of pending ones when it is this long.
        self.pending_list = 256
        # Once such searches have passed this many unrelated Nodes, storing those is cheaper.
        self.search_debt = 20_000
        # A loop of changing shapes fills a cache of plans, which the garbage collector then walks.
        self.plans = 512
        # With a structure goes the count that has earned it a kernel.
        self.structures = 4096

        # A value of at most this many additions is cheaper to compute again than to store.
        self.light_weight = 4

        # rules/broadcasts: a light value is stored after all if its division would repeat so often.
        self.repeated_divisions: float = 2**22
        # rules/extra_outputs: any size gains, since the alternative is another kernel.
        self.extra_output_size: float = 0
        # rules/joins: below this, a build for each set of pieces costs more than the passes saved.
        self.joined_size: float = 2**15
        # rules/long_graphs: how many of the latest values are tried as the place to cut.
        self.named_cuts = 50
        # rules/memos: a count or a check takes a wait at any size.
        self.remembered_size: float = 0
        # rules/patches: a single work-group copies this many in the time of a launch.
        self.patch_size = 2**13
        # rules/promises: each holds a row in registers.
        self.promises = 4
        # Shorter rows spend more on combining than on reading.
        self.promised_row = 16
        # A longer kernel of rows takes too long to build.
        self.row_kernel_steps = 160
        # rules/reshapes, and products of windows: a smaller copy costs less than a kernel's build.
        self.uncopied_size: float = 2**18
        # rules/rolls: a smaller roll is two copies, which need no build.
        self.rolled_size: float = 2**15
        # rules/selections: how many may wait.
        self.selections = 4
        # More additions than this on all elements may cost more than a count and a compaction.
        self.selection_weight = 40
        self.cpu_selection_weight = 10
        # Up to this, a GPU runs an update through a mask at once. Fusing the turns of a loop
        # would save less than their Python takes, and need a long build for each kind of cut.
        self.prompt_update_size: float = 2**21
        # After one that was reduced twice, so many are expected to be.
        self.hasty_selections = 15
        # The longest rows that a reduction reads all of, selected or not.
        self.selection_row = 8
        # rules/stencils: below this, the launch for the margins costs more than the pass saved.
        self.stencil_size: float = 2**18
        # rules/tiers: this many generic launches have taken about as long as a build is worth.
        self.hot_launches = 200
        # Most programs have fewer structures, and on a GPU then build no generic kernel.
        self.early_structures = 32
        # A heavier one takes longer to build than a generic kernel.
        self.early_weight = 32
        # Work that takes a generic kernel as long as this many launches gets its own at once.
        self.cold_launches = 64
        # rules/unread_outputs: leaving one out takes a build, which only this much traffic repays.
        self.watched_size: float = 2**18
        # Fewer turns may be a loop's first, before its value is read.
        self.unread_times = 6
        # rules/view_pushdown: the copies of a graph lengthen the build.
        self.pushed_nodes = 128
        # A pending value's axis up to this long is reduced by operations on slices, which fuse.
        self.sliced_axis = 4
        # A smaller value gains too little for the build.
        self.sliced_size: float = 2**15
        # plans/fused: a CPU's work-item takes a block that stays in its cache.
        self.cpu_block = 2**14


thresholds = Thresholds()
