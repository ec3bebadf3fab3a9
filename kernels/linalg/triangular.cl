// Solves a x = b in the place of b, for a lower triangle. A work-group takes SIDES columns of one
// matrix, BLOCK rows at a time. Each of its TEAMS takes OWN columns, with a work-item for each row.

#include "linalg/factoring.cl"

#define SIDES (TEAMS * OWN)

// If `permuted`, a is the top of a factored panel, of at most BLOCK rows: its diagonal stands for
// ones, and the rows of b are first moved as its own were, which may reach below the triangle.
// The `done` rows above b are solved already, and a has as many columns on its left.
__attribute__((reqd_work_group_size(BLOCK * TEAMS, 1, 1)))
kernel void solve_lower(global T *b, long b_offset, const Strides in_b, global const T *a,
                        long a_offset, const Strides in_a, global const Move *moves,
                        long moves_offset, long order, long sides, long permuted, long done) {
    local T tile[BLOCK][BLOCK], solved[TEAMS][BLOCK][OWN];
    const int row = (uint)get_local_id(0) % BLOCK, team = (uint)get_local_id(0) / BLOCK;
    const uint groups_each = (sides + SIDES - 1) / SIDES, group = get_group_id(0);
    const long matrix = group / groups_each, column = (long)(group % groups_each) * SIDES + team;
    const int own = clamp((sides - column + TEAMS - 1) / TEAMS, 0L, (long)OWN);
    const long next_own = TEAMS * in_b.column;
    a += a_offset + matrix * in_a.matrix;
    b += b_offset + matrix * in_b.matrix + column * in_b.column;

    int top = 0;
    do {
        const int n = min(BLOCK, (int)order - top), live = row < n ? own : 0;
        global T *b_row = b + (top + row) * in_b.row;
        Move move = {top + row, 0};
        if (permuted && live) move = moves[moves_offset + matrix * BLOCK + row];
        T x[OWN], displaced[OWN];
        #pragma unroll
        for (int i = 0; i < OWN; i++) {
            x[i] = i < live ? b[move.source * in_b.row + i * next_own] : (T)0;
            displaced[i] = i < live && move.place >= n ? b_row[i * next_own] : (T)0;
        }

        // The tiles of these rows, up to the one on the diagonal.
        int left = -done;
        do {
            T elements[BLOCK / TEAMS];
            #pragma unroll
            for (int k = 0; k < BLOCK / TEAMS; k++) {
                const int j = left + k * TEAMS + team;
                const bool exists = row < n && j <= top + row;
                elements[k] = exists ? a[(top + row) * in_a.row + j * in_a.column] : (T)0;
            }
            #pragma unroll
            for (int i = 0; i < OWN; i++) {
                const bool exists = i < own && left < top;
                solved[team][row][i] = exists ? b[(left + row) * in_b.row + i * next_own] : (T)0;
            }
            #pragma unroll
            for (int k = 0; k < BLOCK / TEAMS; k++) tile[k * TEAMS + team][row] = elements[k];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (live && left < top) {
                #pragma unroll 8
                for (int k = 0; k < BLOCK; k++)
                    #pragma unroll
                    for (int i = 0; i < OWN; i++)
                        x[i] = multiply_add(-tile[k][row], solved[team][k][i], x[i]);
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        } while ((left += BLOCK) <= top);

        int k = 0;
        do {
            if (row == k) {
                const bool divides = !permuted && !is_one(tile[k][k]);
                #pragma unroll
                for (int i = 0; i < OWN; i++) {
                    if (divides && i < own) x[i] = over(x[i], tile[k][k]);
                    solved[team][k][i] = x[i];
                }
            }
            const T factor = -tile[k][row];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (live && row > k) {
                #pragma unroll
                for (int i = 0; i < OWN; i++) x[i] = multiply_add(factor, solved[team][k][i], x[i]);
            }
        } while (++k < n);
        #pragma unroll
        for (int i = 0; i < OWN; i++) {
            if (i < live) b_row[i * next_own] = x[i];
            if (i < live && move.place >= n) b[move.place * in_b.row + i * next_own] = displaced[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while ((top += BLOCK) < order);
}
