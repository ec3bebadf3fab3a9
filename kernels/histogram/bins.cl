// The bin of a sample of type T, or -1 if it has none. With EDGES, bins lie between ascending edges
// of type E, and the last one is closed. Otherwise a sample is the number of its bin.

typedef struct {
    global const E_MEMORY *edges;
    long count;
    E low, high;
    float density;  // bins per unit, if they were equally wide
} bins_t;

static inline float distance_between(E low, E high) {
    return E_IS_FLOAT ? (float)(high - low) : (float)((ulong)high - (ulong)low);
}

static inline bins_t describe_bins(global const E_MEMORY *edges, long count) {
    bins_t bins = {edges, count, 0, 0, 0};
#if EDGES
    bins.low = E_LOAD(edges, 0);
    bins.high = E_LOAD(edges, count);
    bins.density = count / distance_between(bins.low, bins.high);
#endif
    return bins;
}

static inline int bin_of(T sample, bins_t bins) {
#if EDGES
    const E x = sample;
    if (!(x >= bins.low && x <= bins.high)) return -1;
    // Only the edges decide. The guess spares most samples the search if bins are equally wide.
    const float guess = distance_between(bins.low, x) * bins.density;
    const int last = bins.count - 1;
    int bin = guess < last ? (int)guess : last;
    if (x >= E_LOAD(bins.edges, bin) && x < E_LOAD(bins.edges, bin + 1)) return bin;
    bin = 0;
    for (int choices = last + 1; choices > 1; choices -= choices / 2)
        bin += x >= E_LOAD(bins.edges, bin + choices / 2) ? choices / 2 : 0;
    return bin;
#else
    // In two steps, since LLVM 15 crashes in llvmpipe on one choice between a char and -1.
    const int bin = min((ulong)sample, (ulong)bins.count);
    return bin < bins.count ? bin : -1;
#endif
}
