// Stream compaction on a GPU, in two passes with a scan of the tiles' counts between them. A group
// takes a tile of the mask, which starts at a multiple of 16 bytes.

#include "scan/group.cl"

#define ITEMS 16

// Bit k tells whether the work-item's element k is kept.
static inline uint kept_bits(global const uchar *mask, long size) {
    const long first = (long)get_global_id(0) * ITEMS;
    uint bits = 0;
    if (first + ITEMS <= size) {
        const union { uint4 words; uchar bytes[ITEMS]; } run = {*(global const uint4 *)(mask + first)};
        #pragma unroll
        for (int k = 0; k < ITEMS; k++) bits |= (uint)(run.bytes[k] != 0) << k;
    } else {
        for (int k = 0; first + k < size; k++) bits |= (uint)(mask[first + k] != 0) << k;
    }
    return bits;
}

kernel void count_kept(global const uchar *mask, long mask_offset,
                       global long *counts, long counts_offset, long size) {
    local A shared[2 * GROUP];
    local const A *ends = scan_group(popcount(kept_bits(mask + mask_offset, size)), shared);
    if (get_local_id(0) == 0) counts[counts_offset + get_group_id(0)] = ends[GROUP - 1];
}

// Lists the places in the tile that are kept, and counts them. With the list, neighbouring
// work-items can take neighbouring elements of the compact array.
__attribute__((always_inline))
static inline int list_kept(uint bits, local ushort *kept, local A *shared) {
    const int worker = get_local_id(0);
    local const A *ends = scan_group(popcount(bits), shared);
    int rank = ends[worker] - popcount(bits);
    #pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (bits >> k & 1) kept[rank++] = worker * ITEMS + k;
    barrier(CLK_LOCAL_MEM_FENCE);
    return ends[GROUP - 1];
}

// Writes the kept `values`, or with POSITIONS their positions.
kernel void write_kept(global const uchar *mask, long mask_offset,
                       global const T_MEMORY *restrict values, long values_offset,
                       global const long *tile_ends, long tile_ends_offset,
                       global T_MEMORY *restrict out, long out_offset, long size) {
    local A shared[2 * GROUP];
    local ushort kept[GROUP * ITEMS];
    const long tile = get_group_id(0), first = tile * GROUP * ITEMS;
    const int count = list_kept(kept_bits(mask + mask_offset, size), kept, shared);
    out += out_offset + tile_ends[tile_ends_offset + tile] - count;
    #pragma unroll 4
    for (int k = get_local_id(0); k < count; k += GROUP) {
#if POSITIONS
        out[k] = first + kept[k];
#else
        out[k] = values[values_offset + first + kept[k]];
#endif
    }
}

#if !POSITIONS
// The reverse: `values` go to the kept places of `out`.
kernel void spread_kept(global const uchar *mask, long mask_offset,
                        global const T_MEMORY *restrict values, long values_offset,
                        global const long *tile_ends, long tile_ends_offset,
                        global T_MEMORY *restrict out, long out_offset, long size) {
    local A shared[2 * GROUP];
    local ushort kept[GROUP * ITEMS];
    const long tile = get_group_id(0), first = tile * GROUP * ITEMS;
    const int count = list_kept(kept_bits(mask + mask_offset, size), kept, shared);
    values += values_offset + tile_ends[tile_ends_offset + tile] - count;
    #pragma unroll 4
    for (int k = get_local_id(0); k < count; k += GROUP)
        out[out_offset + first + kept[k]] = values[k];
}
#endif
