// A reduction on a GPU. A team of work-items shares each target and combines its totals through
// local memory. Where there are few targets, several groups split the elements between them and
// each writes a partial result. The order of operations depends on the shapes alone.
//
// With ALONG_ROWS, a vector's lanes hold elements of one result, and a team's members are
// neighbours. Otherwise the lanes hold different results, and neighbours take different targets.
// Very short reductions are ALONE, with teams of one, and may even have just ONE_UNIT.

#if ALONG_ROWS
typedef single_t shared_t;
#define merge_shared merge_single
#else
typedef lanes_t shared_t;
#define merge_shared merge_lanes
#endif

#define LIVE_LANES(column) (RAGGED ? min((index_t)WIDTH, p.columns - (column)) : WIDTH)

kernel void $name($arguments) {
    const int team_bits = ALONE ? 0 : p.team_bits;
    const int worker = get_local_id(0), team = 1 << team_bits, slots = GROUP >> team_bits;
    const int member = ALONG_ROWS ? worker & (team - 1) : worker >> (GROUP_BITS - team_bits);
    const int slot = ALONG_ROWS ? worker >> team_bits : worker & (slots - 1);
    const index_t target = (index_t)get_group_id(0) * slots + slot, split = get_group_id(1);
    const index_t first = ONE_UNIT ? 0 : split * p.units_per_split + member;
    const index_t end = ONE_UNIT ? 1 : min((split + 1) * p.units_per_split, p.units);
    $locate_target

    lanes_t total = NEUTRAL_LANES;
    if (target < p.targets) {
        #pragma unroll UNROLL
        for (index_t unit = first; unit < end; unit += team) {
            $locate_unit
            const index_t column = piece * WIDTH;
            const int live = LIVE_LANES(column);
            $body
            total = ORDERED && unit == 0 ? item : merge_lanes(total, item);
        }
    }

#if ALONG_ROWS
    shared_t result = fold_lanes(total);
#else
    shared_t result = total;
#endif
#if !ALONE
    local shared_t shared[GROUP];
    const int member_step = ALONG_ROWS ? 1 : slots;
    for (int gap = team / 2; gap > 0; gap /= 2) {
        if (member >= gap && member < 2 * gap) shared[worker] = result;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < gap) result = merge_shared(result, shared[worker + gap * member_step]);
    }
#endif
    if (member != 0 || target >= p.targets) return;

#if ALONG_ROWS
    const index_t at = split * p.results + target;
#else
    const index_t at = split * p.results + (target - piece) / p.target_pieces * p.columns
                       + piece * WIDTH;
    const int live = LIVE_LANES(piece * WIDTH);
#endif
    $store_result
}
