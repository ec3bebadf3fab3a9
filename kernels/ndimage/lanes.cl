// Vectors of LANES values that lie SPACING apart in a row: side by side for a CPU's vector unit,
// or a warp apart on a GPU, where neighbouring work-items should read neighbouring elements.
// They are read as T and written as O. $N is the suffix of a vector type.

#define BLOCK (LANES * SPACING)

typedef $T$N T_LANES;
typedef $O$N O_LANES;

static inline T_LANES load(global const T *from) {
#if SPACING == 1
    return vload$N(0, from);
#else
    T_LANES value = 0;
    #pragma unroll
    for (int lane = 0; lane < LANES; lane++) ((T *)&value)[lane] = from[lane * SPACING];
    return value;
#endif
}

// Stores the lanes that lie within the `room` elements from `to` on.
static inline void store(O_LANES value, global O *to, long room) {
#if SPACING == 1
    if (room >= LANES) {
        vstore$N(value, 0, to);
        return;
    }
#endif
    const int reach = min(room, (long)BLOCK);
    #pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        if (lane * SPACING < reach) to[lane * SPACING] = ((O *)&value)[lane];
}
