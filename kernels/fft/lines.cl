// Where the lines of a pass lie in global memory, and what happens to values on the way in and out.
//
// An array is seen as (outer, position, inner), and transformed along its positions. A pass is one
// step of Stockham's algorithm whose radix is a whole line: line j of `lines_each` takes the
// positions j + r * lines_each, and `span` is the product of the line lengths of earlier passes.
// A short transform is a single pass with lines_each = span = 1.

// These mirror Option and _PASS in clarray/_algorithms/fft/passes.py.
enum {
    REAL_SOURCE = 1,
    HERMITIAN_SOURCE = 2,  // the source holds the first half of a spectrum of `period` values
    WEIGHTED_SOURCE = 4,
    TWIDDLED = 8,  // not the first pass
    WEIGHTED_TARGET = 16,
    HERMITIAN_TARGET = 32,
    REAL_TARGET = 64,
};

typedef struct {
    long outer, position, inner;
} Strides;

typedef struct {
    Strides source, target;
    uint lines, inner, lines_each, span;
    uint period, available, wanted;  // positions beyond `available` are 0, beyond `wanted` dropped
    uint fine_bits, options, padding;
    int source_sign, target_sign;  // of the imaginary parts: an inverse conjugates both ends
} Pass;

#define PASS_PARAMETERS                                    \
    global const S *restrict source, long source_offset,   \
    global S *restrict target, long target_offset,         \
    global const T *restrict roots, long roots_offset,     \
    global const T *restrict turns, long turns_offset,     \
    global const T *restrict before, long before_offset,   \
    global const T *restrict after, long after_offset,     \
    const Pass pass, const S scale

// Tables are whole arrays, so their offsets are 0.
#define LOAD(line, r) load(source, source_offset, turns, before, pass, OPTIONS, line, r)
#define STORE(line, r, value) \
    store(target, target_offset, after, pass, OPTIONS, scale, line, r, value)

typedef struct {
    long source, target;
    uint first_source, first_target, phase;
    bool exists;
} Line;

INLINE Line locate(const Pass pass, uint index, uint length) {
    Line line;
    line.exists = index < pass.lines;
    index = min(index, pass.lines - 1);
    const uint inner = index % pass.inner, rest = index / pass.inner;
    const uint j = rest % pass.lines_each, outer = rest / pass.lines_each;
    line.source = outer * pass.source.outer + inner * pass.source.inner;
    line.target = outer * pass.target.outer + inner * pass.target.inner;
    line.phase = j % pass.span;
    line.first_source = j;
    line.first_target = (j - line.phase) * length + line.phase;
    return line;
}

// A power of the pass's root of unity, as coarse * (1 + fine): two short tables, and hardly more
// than one rounding.
INLINE T turn(global const T *restrict turns, uint fine_bits, uint power) {
    const uint fine_count = 1u << fine_bits;
    const T coarse = turns[fine_count + (power >> fine_bits)];
    return coarse + times(coarse, turns[power & (fine_count - 1)]);
}

INLINE bool is_own_mirror(const Pass pass, uint position) {
    return position == 0 || 2 * position == pass.period;
}

INLINE T load(global const S *restrict source, long offset, global const T *restrict turns,
              global const T *restrict weights, const Pass pass, uint options, Line line, uint r) {
    const uint position = line.first_source + r * pass.lines_each;
    const bool mirrored = (options & HERMITIAN_SOURCE) && 2 * position > pass.period;
    // Beyond the period, the difference wraps round to a position that is not available.
    const uint stored = mirrored ? pass.period - position : position;
    const bool present = stored < pass.available && !(mirrored && stored == 0);
    const long at = offset + line.source + stored * pass.source.position;
    T value = 0;
    if (options & REAL_SOURCE) {
        if (present) value.x = source[at];
    } else {
        if (present) value = ((global const T *)source)[at];
        value.y *= mirrored ? -pass.source_sign : pass.source_sign;
        if ((options & HERMITIAN_SOURCE) && is_own_mirror(pass, position)) value.y = 0;
    }
    if ((options & WEIGHTED_SOURCE) && present) {
        const T weight = weights[position];
        value = times(value, (T)(weight.x, -weight.y));
    }
    if (options & TWIDDLED) value = times(value, turn(turns, pass.fine_bits, r * line.phase));
    return value;
}

INLINE void store(global S *restrict target, long offset, global const T *restrict weights,
                  const Pass pass, uint options, S scale, Line line, uint r, T value) {
    const uint position = line.first_target + r * pass.span;
    if (!line.exists || position >= pass.wanted) return;
    if (options & WEIGHTED_TARGET) value = times(value, weights[position]);
    value *= (T)(scale, scale * pass.target_sign);
    if ((options & HERMITIAN_TARGET) && is_own_mirror(pass, position)) value.y = 0;
    const long at = offset + line.target + position * pass.target.position;
    if (options & REAL_TARGET) target[at] = value.x;
    else ((global T *)target)[at] = value;
}
