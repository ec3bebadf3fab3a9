// Recursive filters: a cascade of SECTIONS filters of one ORDER, in transposed direct form II.
//
// An array is seen as (outer, position, inner), and filtered along its positions. A work-item takes
// one chunk of a line. The filter is linear, so the state at the end of a chunk is what the chunk
// makes of a zero state, plus a fixed matrix times the state at its start. A first pass finds the
// former, `carry` adds up the latter, and a last pass starts each chunk in its true state.

#include "gemm/arithmetic.cl"

#define STATES (SECTIONS * ORDER)
// The samples that a work-item loads before it needs the first.
#define AHEAD 8

typedef struct {
    long outer, position, inner;
} Strides;

typedef struct {
    T b[SECTIONS][ORDER + 1], a[SECTIONS][ORDER + 1], z[STATES];
} Filter;

// Terms are added in the order of SciPy's `sosfilt` or `lfilter`, so that one chunk has their bits.
static inline __attribute__((always_inline)) T advance(Filter *f, T x) {
    #pragma unroll
    for (int s = 0; s < SECTIONS; s++) {
        const T y = f->z[s * ORDER] + times(f->b[s][0], x);
        #pragma unroll
        for (int k = 1; k <= ORDER; k++) {
            const int at = s * ORDER + k;
            const T in = times(f->b[s][k], x), back = times(f->a[s][k], y);
            if (k == ORDER) f->z[at - 1] = in - back;
            else f->z[at - 1] = IS_CASCADE ? (in - back) + f->z[at] : (f->z[at] + in) - back;
        }
        x = y;
    }
    return x;
}

// `initial` is (STATES, lines). `ends` is (STATES, outer, chunks, inner): the first pass writes it,
// and the last reads it. The last pass's `states` is like `initial`.
kernel void filter_chunks(global const T *restrict source, long source_offset, const Strides from,
                          global T *restrict target, long target_offset, const Strides to,
                          global const T *coefficients, long coefficients_offset,
                          global const T *initial, long initial_offset,
                          global T *ends, long ends_offset, global T *states, long states_offset,
                          long lines, long inner_count, long length, long chunk_length,
                          long chunks, long is_last_pass) {
    const long item = get_global_id(0), items = lines * chunks;
    if (item >= items) return;
    const long inner = item % inner_count, chunk = item / inner_count % chunks;
    const long outer = item / inner_count / chunks, line = outer * inner_count + inner;
    const long start = chunk * chunk_length, count = min(chunk_length, length - start);
    source += source_offset + outer * from.outer + inner * from.inner + start * from.position;
    target += target_offset + outer * to.outer + inner * to.inner + start * to.position;

    Filter f;
    #pragma unroll
    for (int s = 0; s < SECTIONS; s++)
        #pragma unroll
        for (int k = 0; k <= ORDER; k++) {
            f.b[s][k] = coefficients[coefficients_offset + 2 * s * (ORDER + 1) + k];
            f.a[s][k] = coefficients[coefficients_offset + (2 * s + 1) * (ORDER + 1) + k];
        }
    #pragma unroll
    for (int j = 0; j < STATES; j++)
        f.z[j] = chunk == 0 ? initial[initial_offset + j * lines + line]
               : is_last_pass ? ends[ends_offset + j * items + item - inner_count] : (T)0;

    long i = 0;
    for (; i + AHEAD <= count; i += AHEAD) {
        T x[AHEAD];
        #pragma unroll
        for (int k = 0; k < AHEAD; k++) x[k] = source[(i + k) * from.position];
        #pragma unroll
        for (int k = 0; k < AHEAD; k++) x[k] = advance(&f, x[k]);
        if (is_last_pass) {
            #pragma unroll
            for (int k = 0; k < AHEAD; k++) target[(i + k) * to.position] = x[k];
        }
    }
    for (; i < count; i++) {
        const T y = advance(&f, source[i * from.position]);
        if (is_last_pass) target[i * to.position] = y;
    }

    #pragma unroll
    for (int j = 0; j < STATES; j++) {
        if (!is_last_pass) ends[ends_offset + j * items + item] = f.z[j];
        else if (chunk == chunks - 1) states[states_offset + j * lines + line] = f.z[j];
    }
}

// A step of a scan. Each of `ends` accounts for `span` chunks, over which `transition` carries a
// state, and each of `sums` for RADIX times as many.
kernel void carry(global const T *ends, long ends_offset, global T *sums, long sums_offset,
                  global const T *transition, long transition_offset, long items, long inner_count,
                  long chunks, long span) {
    const long item = get_global_id(0);
    if (item >= items) return;
    transition += transition_offset;
    T z[STATES], next[STATES];
    for (int j = 0; j < STATES; j++) z[j] = 0;
    for (long back = min(item / inner_count % chunks / span, RADIX - 1L); back >= 0; back--) {
        for (int j = 0; j < STATES; j++) {
            next[j] = ends[ends_offset + j * items + item - back * span * inner_count];
            // No section depends on a later one.
            for (int k = 0; k < (j / ORDER + 1) * ORDER; k++)
                next[j] = multiply_add(transition[j * STATES + k], z[k], next[j]);
        }
        for (int j = 0; j < STATES; j++) z[j] = next[j];
    }
    for (int j = 0; j < STATES; j++) sums[sums_offset + j * items + item] = z[j];
}
