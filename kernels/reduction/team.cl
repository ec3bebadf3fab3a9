#ifdef CLARRAY_NVIDIA
// The total of the work-item `distance` further on in this warp.
static inline $Total shuffle_$name($Total total, int distance) {
    union {
        $Total total;
        uint words[(sizeof($Total) + 3) / 4];
    } parts = {total};
    #pragma unroll
    for (int k = 0; k < (sizeof($Total) + 3) / 4; k++)
        asm volatile("shfl.sync.down.b32 %0, %0, %1, 31, 0xffffffff;"
                     : "+r"(parts.words[k]) : "r"(distance));
    return parts.total;
}
#endif

// Merges the totals of a team pairwise, and gives the whole to its member 0. A team has a power of
// two of members, `spacing` work-items apart. The whole group must call this, and `shared` must
// have a place for each of its work-items that nobody else uses until after the next barrier.
__attribute__((always_inline))
static inline $Total combine_$name(
    $Total total, local $Total *shared, int member, int team, int spacing
) {
    const int worker = get_local_id(0);
    int gap = team / 2;
    // PoCL copies all that follows a barrier which might be skipped, so this loop always runs.
    do {
        const int distance = gap * spacing;
        $Total other = total;
#ifdef CLARRAY_NVIDIA
        if (distance < 32 && GROUP >= 32) other = shuffle_$name(total, distance);
        else
#endif
        {
            if (member >= gap && member < 2 * gap) shared[worker] = total;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (member < gap) other = shared[worker + distance];
        }
        if (member < gap) total = merge_$name(total, other);
    } while (gap /= 2);
    return total;
}
