// A scan down the middle axis of (outer, length, inner) on a CPU. A work-item takes a strip of
// columns and walks it in memory order; the row that it wrote last holds its totals.

kernel void scan_strips(global const T_MEMORY *restrict in, long in_offset,
                        global A_MEMORY *restrict out, long out_offset,
                        long length, long inner, long strip, long out_pitch) {
    const long first = get_global_id(0) * strip, row = get_global_id(1);
    const int columns = min(strip, inner - first);
    in += in_offset + row * length * inner + first;
    out += out_offset + row * out_pitch + first;

    for (int k = 0; k < columns; k++) A_STORE(out, k, (A)T_LOAD(in, k));
    for (long i = 1; i < length; i++) {
        in += inner;
        out += inner;
        for (int k = 0; k < columns; k++)
            A_STORE(out, k, combine(A_LOAD(out - inner, k), (A)T_LOAD(in, k)));
    }
}
