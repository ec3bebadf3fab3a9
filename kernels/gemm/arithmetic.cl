// Arithmetic under the same names for real and complex T.

#if T_IS_COMPLEX
#define is_zero(v) ((v).x == 0 && (v).y == 0)
#define is_one(v) ((v).x == 1 && (v).y == 0)

static inline T multiply_add(T a, T b, T sum) {
    sum.x = fma(-a.y, b.y, fma(a.x, b.x, sum.x));
    sum.y = fma(a.y, b.x, fma(a.x, b.y, sum.y));
    return sum;
}

static inline T times(T a, T b) {
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
#else
#define is_zero(v) ((v) == 0)
#define is_one(v) ((v) == 1)
#define times(a, b) ((a) * (b))
#if T_IS_FLOAT
#define multiply_add(a, b, sum) fma(a, b, sum)
#else
#define multiply_add(a, b, sum) ((a) * (b) + (sum))
#endif
#endif
