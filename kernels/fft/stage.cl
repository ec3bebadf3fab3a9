// One stage of specialised.cl: joins RADIX transforms of length SPAN into one.
// `roots` holds those of unity of LENGTH, then each stage's twiddles in the order they are read.
#if RADIX > 1
#define IS_FIRST (SPAN == 1)
#define IS_LAST (SPAN * RADIX == LENGTH)
#define COUNT (LENGTH / RADIX)
#define LAPS ((COUNT + TEAM - 1) / TEAM)
{
    const bool across = IS_LAST ? STORE_ACROSS : LOAD_ACROSS;
    const uint slot = across ? item % LINES : item / TEAM;
    const uint member = across ? item / LINES : item % TEAM;
#if IS_FIRST || IS_LAST
    const Line line = locate(pass, first_line + slot, LENGTH);
#endif
    T values[LAPS][RADIX];

    #pragma unroll
    for (uint lap = 0; lap < LAPS; lap++) {
        // Spare work-items repeat the last butterfly, and do not write it.
        const uint j = COUNT % TEAM ? min(member + lap * TEAM, COUNT - 1u) : member + lap * TEAM;
        #pragma unroll
        for (uint r = 0; r < RADIX; r++) {
#if IS_FIRST
            values[lap][r] = LOAD(line, j + r * COUNT);
#else
            const T value = exchange[slot * PITCH + PADDED(j + r * COUNT)];
            values[lap][r] = r ? times(value, roots[LENGTH - 1 + r * SPAN + j % SPAN]) : value;
#endif
        }
    }
#if !IS_FIRST && !IS_LAST
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    #pragma unroll
    for (uint lap = 0; lap < LAPS; lap++) {
        T *const v = values[lap];
#if RADIX % 2 == 0
        BUTTERFLY(RADIX)(v);
#else
        // Inputs r and RADIX - r meet conjugate roots, and so do outputs k and RADIX - k.
        const T first = v[0];
        T sums[RADIX / 2 + 1], differences[RADIX / 2 + 1];
        #pragma unroll
        for (uint r = 1; r <= RADIX / 2; r++) {
            sums[r] = v[r] + v[RADIX - r];
            differences[r] = times_minus_i(v[RADIX - r] - v[r]);
            v[0] += sums[r];
        }
        #pragma unroll
        for (uint k = 1; k <= RADIX / 2; k++) {
            T even = first, odd = 0;
            #pragma unroll
            for (uint r = 1; r <= RADIX / 2; r++) {
                const T root = roots[r * k % RADIX * COUNT];
                even = fma(sums[r], (T)(root.x), even);
                odd = fma(differences[r], (T)(root.y), odd);
            }
            v[k] = even + odd;
            v[RADIX - k] = even - odd;
        }
#endif
        const uint j = member + lap * TEAM;
        if (COUNT % TEAM == 0 || j < COUNT) {
            #pragma unroll
            for (uint r = 0; r < RADIX; r++) {
#if IS_LAST
                STORE(line, j + r * SPAN, v[r]);
#else
                exchange[slot * PITCH + PADDED((j / SPAN * RADIX + r) * SPAN + j % SPAN)] = v[r];
#endif
            }
        }
    }
#if !IS_LAST
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
#undef IS_FIRST
#undef IS_LAST
#undef COUNT
#undef LAPS
#endif
#undef RADIX
#undef SPAN
