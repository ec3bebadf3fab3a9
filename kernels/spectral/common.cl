// What the orthogonal factorizations share. T is the type of the matrix and R its real type.
// GROUP is the size of a work-group: 1 on a CPU, where every loop over lanes is then a plain loop.
// A team is a run of work-items within a group that share one piece of work.

#include "linalg/matrices.cl"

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
#define magnitude(z) hypot((z).x, (z).y)
static inline R squared(T z) { return z.x * z.x + z.y * z.y; }
static inline R larger_part(T z) { return fmax(fabs(z.x), fabs(z.y)); }
#else
#define magnitude(z) fabs(z)
static inline R squared(T z) { return z * z; }
static inline R larger_part(T z) { return fabs(z); }
#endif

// A power of two that brings `largest` near 1, as far as a normal number can.
static inline R unit_of(R largest) {
    return ldexp((R)1, -min(ilogb(fmax(largest, (R)SMALLEST)), MAX_SCALING));
}

#if GROUP == 1
#define synchronize()
#define synchronize_local()
#else
#define synchronize() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define synchronize_local() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// For kernels in which a team takes a whole matrix of a stack.
typedef struct {
    long matrix;
    int lane, size;
    bool live;  // not beyond the stack, nor left over in the group; the others only reach barriers
} Team;

static inline Team own_team(long size, long count) {
    const long teams = GROUP / size, place = get_local_id(0) / size;
    const long matrix = get_group_id(0) * teams + place;
    const Team team = {matrix, get_local_id(0) % size, size, matrix < count && place < teams};
    return team;
}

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
