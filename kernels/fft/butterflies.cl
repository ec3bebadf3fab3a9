// Forward transforms of a few values, in place. T is the complex type and S that of its parts.

#define INLINE static inline __attribute__((always_inline))

INLINE T times(T a, T b) {
    return (T)(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

INLINE T times_minus_i(T a) {
    return (T)(a.y, -a.x);
}

// A constant of type S, on a device without float64 too.
#if S_BITS == 32
#define REAL(digits) digits##f
#else
#define REAL(digits) digits
#endif

// a * exp(-2 pi i / 8)
INLINE T times_eighth_root(T a) {
    return (T)(a.x + a.y, a.y - a.x) * REAL(0.70710678118654752440);
}

INLINE void butterfly2(T *v) {
    const T difference = v[0] - v[1];
    v[0] += v[1];
    v[1] = difference;
}

INLINE void butterfly4(T *v) {
    const T even_sum = v[0] + v[2], even_difference = v[0] - v[2];
    const T odd_sum = v[1] + v[3], odd_difference = times_minus_i(v[1] - v[3]);
    v[0] = even_sum + odd_sum;
    v[1] = even_difference + odd_difference;
    v[2] = even_sum - odd_sum;
    v[3] = even_difference - odd_difference;
}

INLINE void butterfly8(T *v) {
    T even[4] = {v[0], v[2], v[4], v[6]}, odd[4] = {v[1], v[3], v[5], v[7]};
    butterfly4(even);
    butterfly4(odd);
    odd[1] = times_eighth_root(odd[1]);
    odd[2] = times_minus_i(odd[2]);
    odd[3] = times_minus_i(times_eighth_root(odd[3]));
    #pragma unroll
    for (int k = 0; k < 4; k++) {
        v[k] = even[k] + odd[k];
        v[k + 4] = even[k] - odd[k];
    }
}

INLINE void butterfly16(T *v) {
    const S cosine = REAL(0.92387953251128675613), sine = REAL(0.38268343236508977173);
    T even[8], odd[8];
    #pragma unroll
    for (int k = 0; k < 8; k++) {
        even[k] = v[2 * k];
        odd[k] = v[2 * k + 1];
    }
    butterfly8(even);
    butterfly8(odd);
    odd[1] = times(odd[1], (T)(cosine, -sine));
    odd[2] = times_eighth_root(odd[2]);
    odd[3] = times(odd[3], (T)(sine, -cosine));
    odd[4] = times_minus_i(odd[4]);
    odd[5] = times(odd[5], (T)(-sine, -cosine));
    odd[6] = times_minus_i(times_eighth_root(odd[6]));
    odd[7] = times(odd[7], (T)(-cosine, -sine));
    #pragma unroll
    for (int k = 0; k < 8; k++) {
        v[k] = even[k] + odd[k];
        v[k + 8] = even[k] - odd[k];
    }
}
