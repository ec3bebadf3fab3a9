// Up to SUMS sums over a work-group at once, for the barriers of one. Follows `common.cl`.

#define SUM_LANES (GROUP < 16 ? GROUP : 16)

typedef struct {
    T terms[SUMS][GROUP], parts[SUMS][SUM_LANES], totals[SUMS];
} Sums;

// Each work-item has set its own `terms` of the first `count` sums. The `totals` last until the
// next call.
static inline void add_up(local Sums *sums, int count) {
    const int id = get_local_id(0);
    synchronize_local();
    for (int e = id; e < count * SUM_LANES; e += GROUP) {
        T part = 0;
        #pragma unroll
        for (int i = 0; i < GROUP; i += SUM_LANES)
            part += sums->terms[e / SUM_LANES][i + e % SUM_LANES];
        sums->parts[e / SUM_LANES][e % SUM_LANES] = part;
    }
    synchronize_local();
    for (int k = id; k < count; k += GROUP) {
        T total = 0;
        #pragma unroll
        for (int i = 0; i < SUM_LANES; i++) total += sums->parts[k][i];
        sums->totals[k] = total;
    }
    synchronize_local();
}
