// Each element of c summed straight from global memory: for vectors and small or thin matrices,
// where a tile would have nothing to reuse. With TEAMS, `team` work-items share an element.

#include "gemm/product.cl"

#define IN_FLIGHT 8

// The sum of `count` products, or of `count` elements of a alone.
static inline T strided_sum(global const T *a, long a_step, global const T *b, long b_step,
                            long count, bool a_alone) {
    T even = 0, odd = 0;
    if (a_alone) {
        for (; count > 0; count--, a += a_step) even += *a;
        return even;
    }
    for (; count >= IN_FLIGHT; count -= IN_FLIGHT) {
        T left[IN_FLIGHT], right[IN_FLIGHT];
        #pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++, a += a_step, b += b_step) {
            left[k] = *a;
            right[k] = *b;
        }
        #pragma unroll
        for (int k = 0; k < IN_FLIGHT; k += 2) {
            even = multiply_add(left[k], right[k], even);
            odd = multiply_add(left[k + 1], right[k + 1], odd);
        }
    }
    for (; count > 0; count--, a += a_step, b += b_step) even = multiply_add(*a, *b, even);
    return even + odd;
}

// A team has 2^team_bits members. They are neighbours if `adjacent`; otherwise neighbours take
// neighbouring elements. `a_alone` adds up the parts that an earlier launch left in a.
kernel void gemm_direct(global T *c, long c_offset, global const T *a, long a_offset,
                        global const T *b, long b_offset, const Product p, T alpha, T beta,
                        long elements, long team_bits, long adjacent, long a_alone) {
    const int id = get_local_id(0), team = 1 << team_bits, teams = GROUP >> team_bits;
    const int member = adjacent ? id & (team - 1) : id / teams;
    const long element = get_group_id(0) * teams + (adjacent ? id >> team_bits : id & (teams - 1));
    const Part at = locate(p, 0, element);
    const long count = element < elements ? (at.terms - member + team - 1) >> team_bits : 0;
    T sum = strided_sum(a + a_offset + at.a + member * p.inner.a, team * p.inner.a,
                        b + b_offset + at.b + member * p.inner.b, team * p.inner.b, count, a_alone);
#if TEAMS
    local T sums[GROUP];
    for (int span = team / 2; span > 0; span /= 2) {
        if (member >= span && member < 2 * span) sums[id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < span) sum += sums[id + (adjacent ? span : span * teams)];
    }
#endif
    if (member == 0 && element < elements) update(c + c_offset + at.c, alpha, sum, beta);
}
