// A work-group takes a tile and one column. Neighbours read neighbouring entries, and the products
// pass through local memory to the work-items that add up rows.

#include "sparse/path.cl"

// A long row adds the sums of whole blocks. An odd length spreads them over the banks.
#define BLOCK 17

// Where a row starts among the tile's entries.
static inline int start_of(global const I *pointers, const Tile tile, long row) {
    return clamp(pointers[row] - tile.first_entry, 0L, tile.entries);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply(PRODUCT_PARAMETERS) {
    local T products[TILE], blocks[TILE / BLOCK + 1];
    const int item = get_local_id(0);
    const uint group = get_group_id(0);
    const uint index = group / (uint)columns, column = group % (uint)columns;
    const Tile tile = tile_at(first_rows + first_rows_offset, index, entries);
    const int count = min(tile.entries, (long)TILE);
    x += x_offset + column;
    pointers += pointers_offset;

    // No load is behind a branch of its own, so that all are in flight together.
    if (count > 0) {
        T own[TILE / GROUP];
        #pragma unroll
        for (int k = 0; k < TILE / GROUP; k++) {
            const long entry = tile.first_entry + min(k * GROUP + item, count - 1);
            own[k] = times(ENTRY(entry), T_LOAD(x, ROW_OF_X(entry)));
        }
        #pragma unroll
        for (int k = 0; k < TILE / GROUP; k++) products[k * GROUP + item] = own[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int block = item; block < count / BLOCK; block += GROUP) {
        T sum = products[block * BLOCK];
        #pragma unroll
        for (int k = 1; k < BLOCK; k++) sum = plus(sum, products[block * BLOCK + k]);
        blocks[block] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (long row = tile.first_row + item; row <= tile.last_row; row += GROUP) {
        const bool ends_here = row < tile.last_row;
        const int end = ends_here ? min(start_of(pointers, tile, row + 1), count) : count;
        int k = start_of(pointers, tile, row);
        T sum = (T)(0);
        if (end - k >= 2 * BLOCK) {
            for (; k % BLOCK; k++) sum = plus(sum, products[k]);
            for (; k + BLOCK <= end; k += BLOCK) sum = plus(sum, blocks[k / BLOCK]);
        }
        for (; k < end; k++) sum = plus(sum, products[k]);
        if (ends_here) T_STORE(y, y_offset + row * columns + column, sum);
        else T_STORE(carries, carries_offset + index * columns + column, sum);
    }
}
