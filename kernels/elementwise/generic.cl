// One operation on small arrays, with the operation, the operands' dtypes and their strides given
// as arguments. It is slow, but a handful of builds serve every program.

#define RANK $rank

typedef struct {
    long offset;
    long strides[RANK];
    long source;       // the number of a dtype, or one of the two below
    ulong scalar[2];
} operand;

#define SCALAR -1
#define IOTA -2

typedef struct {
    operand operands[4];  // the result, then the inputs
    long extents[RANK];
    long size;
    long operation;
} parameters;

long locate(const operand x, const uint *index) {
    long at = x.offset;
    for (int axis = 0; axis < RANK; axis++) at += index[axis] * x.strides[axis];
    return at;
}

$loaders

kernel void $name(global void *out, global const void *in0, global const void *in1,
                  global const void *in2, const parameters p) {
    const long end = min(p.size, (long)(get_global_id(0) + 1) * PER_ITEM);
    for (long first = get_global_id(0) * PER_ITEM; first < end; first += WIDTH) {
        const int live = min((long)WIDTH, end - first);
        long out_at[WIDTH];
        $declare_lanes
        #pragma nounroll
        for (int lane = 0; lane < WIDTH; lane++) {
            uint index[RANK], rest = first + min(lane, live - 1);
            for (int axis = RANK - 1; axis >= 0; axis--) {
                const uint extent = p.extents[axis];
                index[axis] = rest < extent ? rest : rest % extent;
                rest = rest < extent ? 0 : rest / extent;
            }
            out_at[lane] = locate(p.operands[0], index);
            $load_lanes
        }
        $gather_lanes
        switch (p.operation) {
            $cases
        }
    }
}
