// Stream compaction on a CPU, in two passes with a scan of the tiles' counts between them. A
// work-item takes a tile of the mask.

kernel void count_kept(global const uchar *mask, long mask_offset,
                       global long *counts, long counts_offset, long size) {
    const long tile = get_global_id(0), first = tile * TILE;
    const int length = min((long)TILE, size - first);
    int count = 0;
    for (int k = 0; k < length; k++) count += mask[mask_offset + first + k] != 0;
    counts[counts_offset + tile] = count;
}

// Writes the kept `values`, or with POSITIONS their positions.
kernel void write_kept(global const uchar *mask, long mask_offset,
                       global const T_MEMORY *restrict values, long values_offset,
                       global const long *tile_ends, long tile_ends_offset,
                       global T_MEMORY *restrict out, long out_offset, long size) {
    const long tile = get_global_id(0), end = tile_ends[tile_ends_offset + tile];
    long rank = tile ? tile_ends[tile_ends_offset + tile - 1] : 0;
    // A branch on the mask would be mispredicted, so every element is written, and the next one
    // takes its place unless it is kept.
    for (long i = tile * TILE; rank < end; i++) {
#if POSITIONS
        out[out_offset + rank] = i;
#else
        out[out_offset + rank] = values[values_offset + i];
#endif
        rank += mask[mask_offset + i] != 0;
    }
}

// The reverse: `values` go to the kept places of `out`.
kernel void spread_kept(global const uchar *mask, long mask_offset,
                        global const T_MEMORY *restrict values, long values_offset,
                        global const long *tile_ends, long tile_ends_offset,
                        global T_MEMORY *restrict out, long out_offset, long size) {
    const long tile = get_global_id(0), end = tile_ends[tile_ends_offset + tile];
    long rank = tile ? tile_ends[tile_ends_offset + tile - 1] : 0;
    for (long i = tile * TILE; rank < end; i++) {
        const bool is_kept = mask[mask_offset + i];
        const T_MEMORY value = values[values_offset + rank], old = out[out_offset + i];
        out[out_offset + i] = is_kept ? value : old;
        rank += is_kept;
    }
}
