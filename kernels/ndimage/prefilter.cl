// From samples to the coefficients of a spline with one `pole`, along the middle axis of three: a
// recursion forwards, then one backwards (Unser, Aldroubi and Eden, 1991).
//
// The recursions forget quickly. So a line is cut into spans, and each starts HORIZON elements
// early, by when its state has come to the bits of a recursion over the whole line.
// A work-item takes the same span of LANES neighbouring lines.

#include "ndimage/boundary.cl"

#define HORIZON 48
#define EACH_LANE _Pragma("unroll") for (int lane = 0; lane < LANES; lane++)

typedef struct {
    long count, length, step, span;
} lines_t;

typedef struct {
    long starts[LANES];  // of the lines; beyond the last, lanes repeat it
    long first, end;
} span_t;

static inline span_t own_span(const lines_t *lines) {
    const ulong teams = (lines->count + LANES - 1) / LANES, part = get_global_id(0) / teams;
    const long first_line = (get_global_id(0) - part * teams) * LANES;
    span_t s;
    EACH_LANE {
        const long line = min(first_line + lane, lines->count - 1);
        s.starts[lane] = line + line / lines->step * lines->step * (lines->length - 1);
    }
    s.first = part * lines->span;
    s.end = min(s.first + lines->span, lines->length);
    return s;
}

// The state at the first element, from all that the mode puts before it.
// `far` is the pole to the power of the distance at which a reflection of the line begins.
static inline W first_state(global const T_MEMORY *line, const lines_t *lines, int mode, W pole,
                            W gain, W far, bool in_place) {
#define SAMPLE(i) (gain * T_LOAD(line, (i) * lines->step))
    const long last = lines->length - 1;
    W total = SAMPLE(0), power = pole;
    if (mode == MODE_PERIODIC) {
        for (int i = 1; i <= min(last, (long)HORIZON); i++, power *= pole)
            total += power * SAMPLE(last + 1 - i);
        return total / (1 - power);
    }
    total += far * SAMPLE(last);
    for (int i = 1; i <= min(last - (mode == MODE_MIRROR), (long)HORIZON); i++, power *= pole)
        total += power * (SAMPLE(i) + far * (in_place && i == last ? total : SAMPLE(last - i)));
    if (mode == MODE_MIRROR) return total / (1 - far * far);
    return total * (pole / (1 - far * far)) + SAMPLE(0);
}

// `witness` is set if a value is not finite, which a whole recursion would never forget.
kernel void prefilter_forwards(global const T_MEMORY *restrict source, long source_offset,
                               global W *restrict out, long out_offset,
                               global uchar *witness, long witness_offset,
                               const lines_t lines, long mode, W pole, W gain, W far,
                               long in_place) {
    const span_t s = own_span(&lines);
    if (s.first >= s.end) return;
    source += source_offset;
    out += out_offset;
    const long start = max(s.first - HORIZON, 0L);
    W state[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        global const T_MEMORY *line = source + s.starts[lane];
        state[lane] = start ? 0 : first_state(line, &lines, mode, pole, gain, far, in_place);
        if (!s.first) out[s.starts[lane]] = state[lane];
    }
    #pragma unroll 4
    for (long i = start + 1; i < s.end; i++) {
        EACH_LANE {
            const long at = s.starts[lane] + i * lines.step;
            state[lane] = gain * T_LOAD(source, at) + pole * state[lane];
            if (i >= s.first) out[at] = state[lane];
        }
    }
    EACH_LANE if (!isfinite(state[lane])) witness[witness_offset] = 1;
}

static inline W last_state(global const W *line, const lines_t *lines, int mode, W pole) {
    const long last = lines->length - 1;
    W total = line[last * lines->step], power = pole;
    if (mode == MODE_REFLECT) return total * (pole / (pole - 1));
    if (mode == MODE_MIRROR)
        return (pole * line[(last - 1) * lines->step] + total) * pole / (pole * pole - 1);
    for (int i = 0; i < min(last, (long)HORIZON); i++, power *= pole)
        total += power * line[i * lines->step];
    return total * (pole / (power - 1));
}

kernel void prefilter_backwards(global const W *restrict source, long source_offset,
                                global W *restrict out, long out_offset,
                                const lines_t lines, long mode, W pole) {
    const span_t s = own_span(&lines);
    if (s.first >= s.end) return;
    source += source_offset;
    out += out_offset;
    const long last = lines.length - 1, start = min(s.end + HORIZON, last);
    W state[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        state[lane] = start < last ? 0 : last_state(source + s.starts[lane], &lines, mode, pole);
        if (s.end > last) out[s.starts[lane] + last * lines.step] = state[lane];
    }
    #pragma unroll 4
    for (long i = start - 1; i >= s.first; i--) {
        EACH_LANE {
            const long at = s.starts[lane] + i * lines.step;
            state[lane] = pole * (state[lane] - source[at]);
            if (i < s.end) out[at] = state[lane];
        }
    }
}
