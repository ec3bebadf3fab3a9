// What lies beyond the ends of a line. `_algorithms/ndimage/padding.py` has the same numbers.

enum {
    MODE_NEAREST,   // a a a | a b c | c c c
    MODE_PERIODIC,  // a b c | a b c | a b c
    MODE_REFLECT,   // c b a | a b c | c b a
    MODE_MIRROR,    // b c b | a b c | b a b
    MODE_CONSTANT
};

// The element that stands at any index of a line of `n`, or -1 for the constant.
static inline long source_index(long i, long n, int mode) {
    if (i >= 0 && i < n) return i;
    if (mode == MODE_CONSTANT) return -1;
    if (mode == MODE_NEAREST || n == 1) return i < 0 ? 0 : n - 1;
    const long period = mode == MODE_PERIODIC ? n : mode == MODE_REFLECT ? 2 * n : 2 * n - 2;
    // A division is slow, and only a window longer than the line needs one.
    if (i < -period || i >= 2 * period) i %= period;
    i += i < 0 ? period : i >= period ? -period : 0;
    return i < n ? i : period - i - (mode == MODE_REFLECT);
}

// The same without a branch, for an `i` that is less than `n` outside. The result is always within
// the line: for the constant, it is the nearest element.
static inline int near_source_index(int i, int n, int mode) {
    const bool turns = mode == MODE_REFLECT || mode == MODE_MIRROR;
    const int slope = turns ? -1 : 1, gap = mode == MODE_REFLECT;
    const int below = turns ? -gap : mode == MODE_PERIODIC ? n : 0;
    const int above = turns ? 2 * n - 2 + gap : mode == MODE_PERIODIC ? -n : 0;
    return clamp(i < 0 ? below + slope * i : i >= n ? above + slope * i : i, 0, n - 1);
}

// If a call `watches`, `witness` is set on meeting a value that is NaN or beyond `limit` in size.
#define BOUNDARY_PARAMETERS \
    global uchar *witness, long witness_offset, long mode, long watches, T fill, T limit
