// What the orthogonal factorisations share. T is the type of the matrix and R its real type.
// GROUP is the size of a work-group: 1 on a CPU, where every loop over lanes is then a plain loop.
// A team is a run of work-items within a group that share one piece of work.

#if SINGLE
#define EPSILON FLT_EPSILON
#define SMALLEST FLT_MIN
#define MAX_SCALING 126
#else
#define EPSILON DBL_EPSILON
#define SMALLEST DBL_MIN
#define MAX_SCALING 1022
#endif

#if T_IS_COMPLEX
#define real_part(z) ((z).x)
#define imag_part(z) ((z).y)
#define from_real(x) ((T)((x), 0))
#define magnitude(z) hypot((z).x, (z).y)
static inline T conjugate(T z) { return (T)(z.x, -z.y); }
static inline T times(T a, T b) { return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
static inline R squared(T z) { return z.x * z.x + z.y * z.y; }
static inline R larger_part(T z) { return fmax(fabs(z.x), fabs(z.y)); }
#else
#define real_part(z) (z)
#define imag_part(z) ((R)0)
#define from_real(x) ((T)(x))
#define magnitude(z) fabs(z)
static inline T conjugate(T z) { return z; }
static inline T times(T a, T b) { return a * b; }
static inline R squared(T z) { return z * z; }
static inline R larger_part(T z) { return fabs(z); }
#endif

// A power of two that brings `largest` near 1, as far as a normal number can.
static inline R unit_of(R largest) {
    return ldexp((R)1, -min(ilogb(fmax(largest, (R)SMALLEST)), MAX_SCALING));
}

#if GROUP == 1
#define synchronize()
#else
#define synchronize() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// The sum, or else the largest, of a value of each lane. `slots` is the team's own. The whole group
// calls this together, with one size of team, a power of two.
// Here and elsewhere a loop around a barrier runs at least once: PoCL compiles all the code after
// a barrier that may be skipped twice over.
static inline R across_team(bool sum, R value, local R *slots, int lane, int team) {
    slots[lane] = value;
    synchronize();
    int reach = team / 2;
    do {
        if (lane < reach) {
            const R mine = slots[lane], other = slots[lane + reach];
            slots[lane] = sum ? mine + other : fmax(mine, other);
        }
        synchronize();
    } while (reach /= 2);
    const R result = slots[0];
    synchronize();
    return result;
}
#define team_sum(value, slots, lane, team) across_team(true, value, slots, lane, team)
#define team_max(value, slots, lane, team) across_team(false, value, slots, lane, team)

// Where the i-th of n values stands in ascending order; equal values keep their order.
static inline int rank_among(global const R *values, long stride, int n, int i) {
    const R mine = values[i * stride];
    int rank = 0;
    for (int k = 0; k < n; k++)
        rank += k < i ? values[k * stride] <= mine : values[k * stride] < mine;
    return rank;
}
