// What the products of a CSR matrix and a dense one share.
//
// The matrix's entries and the ends of its rows form one path, in their order. It is cut into tiles
// of TILE steps, so that every tile is the same work, however uneven the rows are (Merrill and
// Garland, 2016). A tile stores the sums of the rows that end in it. What it has of the next row is
// its carry, which `add_carries` adds afterwards, in a fixed order.
//
// Indices are clamped, so that a malformed matrix reaches no memory but its own.

#define PRODUCT_PARAMETERS                                                                     \
    global const I *restrict pointers, long pointers_offset,                                   \
    global const I *restrict indices, long indices_offset,                                     \
    global const M_MEMORY *restrict data, long data_offset,                                    \
    global const long *restrict first_rows, long first_rows_offset,                            \
    global const T_MEMORY *restrict x, long x_offset, long x_rows,                             \
    global T_MEMORY *restrict y, long y_offset,                                                \
    global T_MEMORY *restrict carries, long carries_offset,                                    \
    long entries, long tiles, long columns

#define ENTRY(k) widened(M_LOAD(data, data_offset + (k)))
#define ROW_OF_X(k) (min((ulong)indices[indices_offset + (k)], (ulong)x_rows - 1) * columns)

typedef struct {
    long first_row, last_row;  // the last does not end here
    long first_entry, entries;
} Tile;

static inline Tile tile_at(global const long *first_rows, long index, long entries) {
    Tile tile = {first_rows[index], first_rows[index + 1], 0, 0};
    tile.first_entry = clamp(index * TILE - tile.first_row, 0L, entries);
    const long end = clamp((index + 1) * TILE - tile.last_row, tile.first_entry, entries);
    tile.entries = end - tile.first_entry;
    return tile;
}

// For each tile and for the path's end, the rows that have ended before it.
kernel void find_tiles(global const I *pointers, long pointers_offset, global long *first_rows,
                       long first_rows_offset, long rows, long tiles) {
    const long index = get_global_id(0);
    if (index > tiles) return;
    long low = 0, high = rows;
    while (low < high) {
        const long middle = (low + high) / 2;
        if (pointers[pointers_offset + middle + 1] + middle < index * TILE) low = middle + 1;
        else high = middle;
    }
    first_rows[first_rows_offset + index] = low;
}

kernel void add_carries(global const I *pointers, long pointers_offset,
                        global const long *first_rows, long first_rows_offset,
                        global T_MEMORY *y, long y_offset,
                        global const T_MEMORY *carries, long carries_offset,
                        long tiles, long columns) {
    const long index = get_global_id(0) / columns, column = get_global_id(0) % columns;
    if (index >= tiles) return;
    const long row = first_rows[first_rows_offset + index];
    if (row == first_rows[first_rows_offset + index + 1]) return;
    T sum = (T)(0);
    for (long k = max(0L, (pointers[pointers_offset + row] + row) / TILE); k < index; k++)
        sum = plus(sum, T_LOAD(carries, carries_offset + k * columns + column));
    const long at = y_offset + row * columns + column;
    T_STORE(y, at, plus(sum, T_LOAD(y, at)));
}
