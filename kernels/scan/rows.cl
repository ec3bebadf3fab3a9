// A scan along contiguous rows on a GPU. A group takes one span of a row, a tile at a time, and
// starts from the total of the earlier spans in `carries`. No neutral element is ever combined,
// so the first result is the first element, bit for bit.

#include "scan/group.cl"

// Spreads the runs of neighbouring work-items over the banks of local memory.
#define PADDED(i) ((i) + (i) / (int)(128 / sizeof(A)))

kernel void scan_rows(global const T_MEMORY *restrict in, long in_offset,
                      global A_MEMORY *restrict out, long out_offset,
                      global const A_MEMORY *carries, long carries_offset,
                      long length, long span, long spans, long out_pitch) {
    local A tile[PADDED(GROUP * ITEMS)], shared[2 * GROUP];
    const int worker = get_local_id(0), workers = get_local_size(0);
    const long row = (uint)get_group_id(0) / (uint)spans, part = get_group_id(0) - row * spans;
    const long end = min((part + 1) * span, length);
    in += in_offset + row * length;
    out += out_offset + row * out_pitch;
    A carry = part ? A_LOAD(carries, carries_offset + row * (spans - 1) + part - 1) : (A)0;

    long start = part * span;
    do {
        const int count = min((long)workers * ITEMS, end - start);
        A items[ITEMS];
        #pragma unroll
        for (int k = 0; k < ITEMS; k++)
            items[k] = (A)T_LOAD(in + start, min(k * workers + worker, count - 1));
        #pragma unroll
        for (int k = 0; k < ITEMS; k++) tile[PADDED(k * workers + worker)] = items[k];
        barrier(CLK_LOCAL_MEM_FENCE);

        items[0] = tile[PADDED(worker * ITEMS)];
        #pragma unroll
        for (int k = 1; k < ITEMS; k++)
            items[k] = combine(items[k - 1], tile[PADDED(worker * ITEMS + k)]);
        local const A *prefixes = scan_group(items[ITEMS - 1], shared);

        A before = carry;
        if (worker) before = start ? combine(carry, prefixes[worker - 1]) : prefixes[worker - 1];
        carry = start ? combine(carry, prefixes[workers - 1]) : prefixes[workers - 1];
        #pragma unroll
        for (int k = 0; k < ITEMS; k++)
            tile[PADDED(worker * ITEMS + k)] = start || worker ? combine(before, items[k]) : items[k];
        barrier(CLK_LOCAL_MEM_FENCE);

        // A work-item reads the places that it fills for the next tile, so no barrier follows.
        #pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            const int i = k * workers + worker;
            if (i < count) A_STORE(out + start, i, tile[PADDED(i)]);
        }
        start += workers * ITEMS;
    } while (start < end);
}
