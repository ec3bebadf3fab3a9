// Where a scatter writes. Element (row, i, column) of the values goes to the target at
// row * row_stride + offsets[i] + column * column_stride, so only `i` can repeat a place.

typedef struct {
    long rows, count, columns;
    long row_stride, column_stride;
    long value_strides[3];
} places_t;

typedef struct {
    long row, i, column;
} element_t;

// The element of a work-item, where each has one. Its row may lie past the end.
static inline element_t own_element(long rows, long count, long columns) {
    const long id = get_global_id(0), line = columns > 1 ? id / columns : id;
    const long row = rows > 1 ? line / count : line >= count;
    return (element_t){row, line - row * count, id - line * columns};
}

static inline long target_at(const places_t p, element_t e, long offset) {
    return e.row * p.row_stride + offset + e.column * p.column_stride;
}

static inline long value_at(const places_t p, element_t e) {
    return e.row * p.value_strides[0] + e.i * p.value_strides[1] + e.column * p.value_strides[2];
}
