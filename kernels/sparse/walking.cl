// A work-item walks along a tile, with LANES columns. Its neighbours have the next columns.

#include "sparse/path.cl"

static inline __attribute__((always_inline))
void store(global T_MEMORY *target, const T *sums, int skipped) {
    #pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        if (LANES == 1 || lane >= skipped) T_STORE(target, lane, sums[lane]);
}

kernel void multiply(PRODUCT_PARAMETERS) {
    const long strips = (columns + LANES - 1) / LANES, index = get_global_id(0) / strips;
    if (index >= tiles) return;
    // The last strip steps back to be whole, and skips what its neighbour stores.
    const long own = get_global_id(0) % strips * LANES, column = min(own, columns - LANES);
    const Tile tile = tile_at(first_rows + first_rows_offset, index, entries);
    const long last_entry = tile.first_entry + tile.entries;
    x += x_offset + column;

    long k = tile.first_entry;
    for (long row = tile.first_row;; row++) {
        const bool ends_here = row < tile.last_row;
        const long end = ends_here ? min((long)pointers[pointers_offset + row + 1], last_entry)
                                   : last_entry;
        T sums[LANES];
        #pragma unroll
        for (int lane = 0; lane < LANES; lane++) sums[lane] = (T)(0);
        for (; k < end; k++) {
            const T entry = ENTRY(k);
            global const T_MEMORY *elements = x + ROW_OF_X(k);
            #pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] = plus(sums[lane], times(entry, T_LOAD(elements, lane)));
        }
        if (!ends_here) {
            store(carries + carries_offset + index * columns + column, sums, own - column);
            return;
        }
        store(y + y_offset + row * columns + column, sums, own - column);
    }
}
