// The second pass of a reduction that was split: a team merges the partial totals of each result.
// On a CPU a group, and so a team, is one work-item, which takes several results in turn.

typedef struct {
    long results, splits, team_bits, divisor;
} parameters;

kernel void $name(global const single_t *restrict partials, global out_t *restrict out,
                  const parameters p) {
#if GROUP == 1
    const long first = get_global_id(0) * $results_per_item;
    for (long at = first; at < min(first + $results_per_item, p.results); at++) {
        single_t total = partials[at];
        for (long split = 1; split < p.splits; split++)
            total = merge_single(total, partials[split * p.results + at]);
        store_result(total, out + at, 1, p.divisor);
    }
#else
    const int team_bits = p.team_bits, team = 1 << team_bits, slots = GROUP >> team_bits;
    const int worker = get_local_id(0), member = worker / slots;
    const long at = (long)get_group_id(0) * slots + worker % slots;
    const int count = at < p.results ? (p.splits - member + team - 1) >> team_bits : 0;

    single_t total = empty_single();
    #pragma unroll 4
    for (int k = 0; k < count; k++)
        total = merge_single(total, partials[(member + k * team) * p.results + at]);

    local single_t shared[GROUP];
    total = combine_single(total, shared, member, team, slots);
    if (member == 0 && at < p.results) store_result(total, out + at, 1, p.divisor);
#endif
}
