// A reduction on a GPU. A team of work-items shares each target. Where there are few targets,
// several groups split the elements between them and each writes a partial total. The order of
// operations depends on the shapes alone.
//
// With ALONG_ROWS, a vector's lanes hold elements of one result, and a team's members are
// neighbours. Otherwise the lanes hold different results, and neighbours take different targets.
// Short reductions are ALONE, with teams of one.

#if LAST_MERGES
// Whether this group is the last of its splits to get here, and so sees what all of them wrote.
// OpenCL promises no such thing, but PTX does. A counter starts at 0, and wraps around to it.
static inline bool is_last_split(local uint *earlier, uint last) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        uint arrived;
        asm volatile("{ .global .align 4 .u32 arrivals[$max_split_groups]; .reg .u64 counter;"
                     "  mov.u64 counter, arrivals; mad.wide.u32 counter, %1, 4, counter;"
                     "  fence.acq_rel.gpu; atom.global.inc.u32 %0, [counter], %2;"
                     "  fence.acq_rel.gpu; }"
                     : "=r"(arrived) : "r"((uint)get_group_id(0)), "r"(last) : "memory");
        *earlier = arrived;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *earlier == last;
}
#endif

kernel void $name($arguments) {
    const int team_bits = ALONE ? 0 : p.team_bits;
    const int worker = get_local_id(0), team = 1 << team_bits, slots = GROUP >> team_bits;
    const int member = ALONG_ROWS ? worker & (team - 1) : worker >> (GROUP_BITS - team_bits);
    const int slot = ALONG_ROWS ? worker >> team_bits : worker & (slots - 1);
    const index_t target = (index_t)get_group_id(0) * slots + slot, split = get_group_id(1);
    const index_t end = target < p.targets ? min((split + 1) * p.units_per_split, p.units) : 0;
    $locate_target

    lanes_t total = empty_lanes();
    #pragma nounroll
    for (index_t first = split * p.units_per_split + member; first < end; first += BATCH * team) {
        element_t elements[BATCH];
        position_t positions[BATCH];
        int lives[BATCH];
        #pragma unroll
        for (int k = 0; k < BATCH; k++) {
            // Clamped rather than guarded, so that all the loads are in flight together.
            const index_t unit = first + k * team < end ? first + k * team : first;
            $locate_unit
            const index_t column = piece * WIDTH;
            const int live = LIVE_LANES(column, p.columns);
            $body
            elements[k] = $element;
            positions[k] = $position;
            lives[k] = live;
        }
        #pragma unroll
        for (int k = 0; k < BATCH; k++)
            if (IDEMPOTENT || k == 0 || first + k * team < end)
                total = take(total, elements[k], positions[k], lives[k], first + k == 0);
    }

    $Result result = AS_RESULT(total);
#if !ALONE
    local $Result shared[GROUP];
    const int spacing = ALONG_ROWS ? 1 : slots;
    result = combine_$result(result, shared, member, team, spacing);
#endif
    const bool stores = member == 0 && target < p.targets;

#if LAST_MERGES
    local uint earlier;
    if (stores) partials[split * p.targets + target] = result;
    if (!is_last_split(&earlier, p.splits - 1)) return;
    const int count = target < p.targets ? (p.splits - member + team - 1) >> team_bits : 0;
    result = empty_$result();
    #pragma unroll 4
    for (int k = 0; k < count; k++)
        result = merge_$result(result, partials[(member + k * team) * p.targets + target]);
    result = combine_$result(result, shared, member, team, spacing);
#else
    out += split * p.results;
#endif

    if (!stores) return;
#if ALONG_ROWS
    store_result(result, out + target, 1, p.divisor);
#else
    const index_t column = piece * WIDTH;
    const index_t at = RAGGED ? target / p.target_pieces * p.columns + column : target * WIDTH;
    store_result(result, out + at, LIVE_LANES(column, p.columns), p.divisor);
#endif
}
