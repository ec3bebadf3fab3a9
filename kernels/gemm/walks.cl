// Operands whose lines and terms each span several strided axes, as windows of an image do.
// A line is a row of a or a column of b. Counts and offsets fit in 31 bits.

// At each multiple of a period, the offset jumps: a faster axis wraps, and the next one steps.
// Dividing by the period is a multiplication and a shift.
typedef struct {
    uint multiplier, shift, length;
} Jump;

#define JUMPS 3
typedef struct {
    int stride;
    Jump jumps[JUMPS];
} Walk;

typedef struct {
    Walk lines, terms;
} Walks;

// The terms of this sum may wrap around, but the whole does not.
static inline int offset_along(const Walk walk, uint index) {
    uint offset = index * walk.stride;
    #pragma unroll
    for (int k = 0; k < JUMPS; k++) {
        const Jump jump = walk.jumps[k];
        offset += ((mul_hi(index, jump.multiplier) + index) >> jump.shift) * jump.length;
    }
    return as_int(offset);
}
