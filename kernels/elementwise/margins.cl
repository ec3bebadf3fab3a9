// Copies the slabs around a box from one buffer to another with the same layout.

#define RANK 4

typedef struct {
    long start, size;
    long extents[RANK];
} slab;

typedef struct {
    long strides[RANK];
    slab slabs[2 * RANK];
} margins;

kernel void copy_margins(global const T_MEMORY *from, global T_MEMORY *to, const margins all) {
    const slab mine = all.slabs[get_group_id(1)];
    const long first = get_global_id(0) * PER_ITEM, end = min(first + PER_ITEM, mine.size);
    for (long element = first; element < end; element++) {
        long at = mine.start, rest = element;
        // All work-items take every turn: llvmpipe indexes an argument by its first one's `axis`.
        #pragma nounroll
        for (int axis = RANK - 1; axis >= 0; axis--) {
            const long extent = mine.extents[axis], above = rest < extent ? 0 : rest / extent;
            at += (rest - above * extent) * all.strides[axis];
            rest = above;
        }
        to[at] = from[at];
    }
}
