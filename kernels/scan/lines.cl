// Scans along the middle axis of (outer, length, inner), one element after another as in NumPy.

// A work-item takes one span of one line, and starts from the total of the earlier spans in
// `carries`. Neighbours take neighbouring lines. With one span to a line, a launch may take up at
// `start`, where the last one ended.
kernel void scan_lines(global const T_MEMORY *restrict in, long in_offset,
                       global A_MEMORY *restrict out, long out_offset,
                       global const A_MEMORY *carries, long carries_offset,
                       long outer, long length, long inner, long start, long span, long spans,
                       long out_pitch) {
    const long id = get_global_id(0), piece = inner > 1 ? id / inner : id;
    const long row = spans > 1 ? piece / spans : piece;
    if (row >= outer) return;
    const long column = id - piece * inner, part = piece - row * spans;
    const long first = start + part * span, end = min(first + span, length);
    in += in_offset + row * length * inner + column;
    out += out_offset + row * out_pitch + column;

    A total = (A)T_LOAD(in, first * inner);
    if (part) {
        const long earlier = (row * (spans - 1) + part - 1) * inner + column;
        total = combine(A_LOAD(carries, carries_offset + earlier), total);
    } else if (start) {
        total = combine(A_LOAD(out, (start - 1) * inner), total);
    }
    A_STORE(out, first * inner, total);

    long i = first + 1;
    for (; i + BATCH <= end; i += BATCH) {
        A items[BATCH];
        #pragma unroll
        for (int k = 0; k < BATCH; k++) items[k] = (A)T_LOAD(in, (i + k) * inner);
        #pragma unroll
        for (int k = 0; k < BATCH; k++) {
            total = combine(total, items[k]);
            A_STORE(out, (i + k) * inner, total);
        }
    }
    for (; i < end; i++) {
        total = combine(total, (A)T_LOAD(in, i * inner));
        A_STORE(out, i * inner, total);
    }
}
