// A work-group computes a tile of c from slabs of a and b, DEPTH terms deep, in local memory. It
// fetches the next slabs into registers while it multiplies the present ones.
//
// Each 32 work-items form a grid of 8 x 4 over a block of the tile. A work-item owns OWN_ROWS x
// OWN_COLUMNS sums: rows in runs of 16 bytes, and columns in runs of four. For float64 that is how
// the tensor cores lay out their results, so MMA changes nothing but `multiply_slabs`.

#include "gemm/product.cl"

#define RUN (16 / (int)sizeof(T))
#define BLOCK_ROWS (8 * OWN_ROWS)
#define BLOCK_COLUMNS (4 * OWN_COLUMNS)
#define BLOCKS_ACROSS (TILE_COLUMNS / BLOCK_COLUMNS)
// The padding spreads the terms of one line over the banks.
#define A_PITCH (TILE_ROWS + 4)
#define B_PITCH (TILE_COLUMNS + 4)
// The group fetches this many rows of a, or columns of b, at a time.
#define LINES (GROUP / DEPTH)

// What one access to memory moves.
typedef union {
    uint4 bits;
    T at[RUN];
} Run;

static inline Run run_at(local const T *place) {
    Run run;
    run.bits = *(local const uint4 *)place;
    return run;
}

// A work-item's share in fetching a slab: one term of every LINES-th line.
typedef struct {
    global const T *next;
    int term, line, lines_left;
} Fetcher;

// Neighbours walk along whichever axis is closer in memory.
static inline Fetcher fetcher(global const T *corner, long line_stride, long term_stride,
                              int lines) {
    const int id = get_local_id(0);
    const bool along_terms = abs(term_stride) < abs(line_stride);
    Fetcher f;
    f.term = along_terms ? id % DEPTH : id / LINES;
    f.line = along_terms ? id / DEPTH : id % LINES;
    f.lines_left = lines - f.line;
    f.next = corner + f.line * line_stride + f.term * term_stride;
    return f;
}

static inline void fetch(T *values, int count, Fetcher *f, long line_stride, long term_stride,
                         int terms_left) {
    const int lines_left = f->term < terms_left ? f->lines_left : 0;
    #pragma unroll
    for (int i = 0; i < count; i++)
        values[i] = i * LINES < lines_left ? f->next[i * LINES * line_stride] : (T)0;
    f->next += DEPTH * term_stride;
}

static inline void put(local T *place, const T *values, int count) {
    #pragma unroll
    for (int i = 0; i < count; i++) place[i * LINES] = values[i];
}

// `a` and `b` point at the block's corner; `down` and `across` are the place in its grid.
static inline void multiply_slabs(T sums[OWN_ROWS][OWN_COLUMNS], local const T *a,
                                  local const T *b, int down, int across) {
#if MMA && defined(CLARRAY_NVIDIA)
    // One instruction multiplies 16 x 4 by 4 x 8. It takes a run of a as its rows `down` and
    // `down + 8`; the halves of a run of b go to two instructions, whose columns interleave.
    #pragma unroll
    for (int k = 0; k < DEPTH; k += 4) {
        Run right[OWN_COLUMNS / 4];
        #pragma unroll
        for (int j = 0; j < OWN_COLUMNS; j += 4)
            right[j / 4] = run_at(b + (k + across) * B_PITCH + 4 * j + 2 * down);
        #pragma unroll
        for (int i = 0; i < OWN_ROWS; i += 2) {
            const Run left = run_at(a + (k + across) * A_PITCH + 8 * i + 2 * down);
            #pragma unroll
            for (int n = 0; n < OWN_COLUMNS / 2; n++) {
                const int j = n / 2 * 4 + n % 2;
                __asm__ __volatile__(
                    "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                    "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                    : "+d"(sums[i][j]), "+d"(sums[i][j + 2]), "+d"(sums[i + 1][j]),
                      "+d"(sums[i + 1][j + 2])
                    : "d"(left.at[0]), "d"(left.at[1]), "d"(right[n / 2].at[n % 2]));
            }
        }
    }
#else
#ifndef CLARRAY_POCL
    #pragma unroll
#endif
    for (int k = 0; k < DEPTH; k++) {
        Run left[OWN_ROWS / RUN], right[OWN_COLUMNS / RUN];
        #pragma unroll
        for (int i = 0; i < OWN_ROWS; i += RUN)
            left[i / RUN] = run_at(a + k * A_PITCH + 8 * i + RUN * down);
        #pragma unroll
        for (int j = 0; j < OWN_COLUMNS; j += RUN)
            right[j / RUN] = run_at(b + k * B_PITCH + j / 4 * 16 + j % 4 + 4 * across);
        #pragma unroll
        for (int i = 0; i < OWN_ROWS; i++)
            #pragma unroll
            for (int j = 0; j < OWN_COLUMNS; j++)
                sums[i][j] = multiply_add(left[i / RUN].at[i % RUN], right[j / RUN].at[j % RUN],
                                          sums[i][j]);
    }
#endif
}

// Updates four neighbours in a row of c, of which the first `live` exist.
static inline void update_four(global T *c, long stride, int live, T alpha, const T *sums, T beta) {
    if (live >= 4 && stride == 1 && (size_t)c % 16 == 0) {
        #pragma unroll
        for (int j = 0; j < 4; j += RUN) {
            Run run;
            run.bits = is_zero(beta) ? (uint4)0 : *(global uint4 *)(c + j);
            #pragma unroll
            for (int k = 0; k < RUN; k++) run.at[k] = blend(alpha, sums[j + k], beta, run.at[k]);
            *(global uint4 *)(c + j) = run.bits;
        }
        return;
    }
    #pragma unroll
    for (int j = 0; j < 4; j++)
        if (j < live) update(c + j * stride, alpha, sums[j], beta);
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void gemm_tiles(global T *c, long c_offset, global const T *a, long a_offset,
                       global const T *b, long b_offset, const Product p, T alpha, T beta,
                       long tiles_down, long tiles_across) {
    local T a_slabs[2][DEPTH * A_PITCH] __attribute__((aligned(16)));
    local T b_slabs[2][DEPTH * B_PITCH] __attribute__((aligned(16)));
    const uint tile = get_group_id(0), tile_row = tile / (uint)tiles_across;
    const long left = (long)(tile % (uint)tiles_across) * TILE_COLUMNS;
    const long top = (long)(tile_row % (uint)tiles_down) * TILE_ROWS;
    const int rows = min((long)TILE_ROWS, p.ROWS.extent - top);
    const int columns = min((long)TILE_COLUMNS, p.COLUMNS.extent - left);
    const Part at = locate(p, FIRST_STACK_AXIS, tile_row / (uint)tiles_down);
    Fetcher from_a = fetcher(a + a_offset + at.a + top * p.ROWS.a, p.ROWS.a, p.inner.a, rows);
    Fetcher from_b =
        fetcher(b + b_offset + at.b + left * p.COLUMNS.b, p.COLUMNS.b, p.inner.b, columns);

    const int id = get_local_id(0), down = id % 32 / 4, across = id % 4;
    const int block_top = id / 32 / BLOCKS_ACROSS * BLOCK_ROWS;
    const int block_left = id / 32 % BLOCKS_ACROSS * BLOCK_COLUMNS;
    T sums[OWN_ROWS][OWN_COLUMNS] = {0}, next_a[TILE_ROWS / LINES], next_b[TILE_COLUMNS / LINES];
    fetch(next_a, TILE_ROWS / LINES, &from_a, p.ROWS.a, p.inner.a, at.terms);
    fetch(next_b, TILE_COLUMNS / LINES, &from_b, p.COLUMNS.b, p.inner.b, at.terms);
    // One barrier a turn is enough: a slab is written again two turns after it was read.
    for (int terms_left = at.terms, turn = 0; terms_left > 0; turn ^= 1) {
        put(a_slabs[turn] + from_a.term * A_PITCH + from_a.line, next_a, TILE_ROWS / LINES);
        put(b_slabs[turn] + from_b.term * B_PITCH + from_b.line, next_b, TILE_COLUMNS / LINES);
        barrier(CLK_LOCAL_MEM_FENCE);
        terms_left -= DEPTH;
        fetch(next_a, TILE_ROWS / LINES, &from_a, p.ROWS.a, p.inner.a, terms_left);
        fetch(next_b, TILE_COLUMNS / LINES, &from_b, p.COLUMNS.b, p.inner.b, terms_left);
        multiply_slabs(sums, a_slabs[turn] + block_top, b_slabs[turn] + block_left, down, across);
    }

    c += c_offset + at.c + top * p.ROWS.c + left * p.COLUMNS.c;
#ifndef CLARRAY_POCL  // which would take seconds to compile it
    #pragma unroll
#endif
    for (int i = 0; i < OWN_ROWS; i++) {
        const int row = block_top + (i / RUN * 8 + down) * RUN + i % RUN;
        #pragma unroll
        for (int j = 0; j < OWN_COLUMNS; j += 4) {
            const int column = block_left + 4 * (j + across);
            update_four(c + row * p.ROWS.c + column * p.COLUMNS.c, p.COLUMNS.c,
                        row < rows ? columns - column : 0, alpha, sums[i] + j, beta);
        }
    }
}
