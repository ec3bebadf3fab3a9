// Small copies and fills, one after the other, by a single work-group. No patch overlaps its own
// source, but it may read or overwrite what an earlier one wrote.

#define IN_FLIGHT 8

// A matrix in one of the buffers. For a fill, the source's `buffer` is negative.
typedef struct {
    long buffer, start, row_stride, column_stride;
} place;

typedef struct {
    place to, from;
    long size, columns;
    T_MEMORY value[16 / sizeof(T_MEMORY)];
} patch;

typedef struct {
    patch at[PATCHES];
} patches;

static inline long position(const place within, uint element, uint columns) {
    const uint row = element / columns;
    return within.start + row * within.row_stride + (element % columns) * within.column_stride;
}

#define BUFFER(number) ((number) == 0 ? b0 : (number) == 1 ? b1 : (number) == 2 ? b2 : b3)

// The host has sent `earlier` patches before these. After Ctrl-C it may send some of them again,
// which the count of those `applied` tells.
kernel void apply_patches(global T_MEMORY *b0, global T_MEMORY *b1, global T_MEMORY *b2,
                          global T_MEMORY *b3, global long *applied, long earlier, long count,
                          const patches all) {
    const int first_turn = *applied - earlier;
    const uint id = get_local_id(0), group = get_local_size(0);
    for (int turn = first_turn; turn < count; turn++) {
        const patch p = all.at[turn];
        global T_MEMORY *to = BUFFER(p.to.buffer), *from = BUFFER(p.from.buffer);
        for (uint first = id; first < p.size; first += IN_FLIGHT * group) {
            T_MEMORY values[IN_FLIGHT];
            #pragma unroll
            for (int k = 0; k < IN_FLIGHT; k++) {
                const uint element = min(first + k * group, (uint)p.size - 1);
                const long at = position(p.from, element, p.columns);
                values[k] = p.from.buffer < 0 ? p.value[0] : from[at];
            }
            #pragma unroll
            for (int k = 0; k < IN_FLIGHT; k++) {
                const uint element = first + k * group;
                if (element < p.size) to[position(p.to, element, p.columns)] = values[k];
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (id == 0 && first_turn < count) *applied = earlier + count;
}
