// A work-group computes a tile of c from slabs of a and b, which take turns in STAGES places in
// local memory. While a work-item multiplies, its next factors are on their way from there, and
// the next slabs from global memory.
//
// Each 32 work-items form a grid of 8 x 4 over a block of the tile. A work-item owns OWN_ROWS x
// OWN_COLUMNS sums: rows in runs of 16 bytes, and columns in runs of four. For float64 that is how
// the tensor cores lay out their results, so MMA changes only `factors_at` and `multiply`.

#include "gemm/product.cl"
#include "gemm/slabs.cl"

#define RUN (16 / (int)sizeof(T))
#define BLOCK_ROWS (8 * OWN_ROWS)
#define BLOCK_COLUMNS (4 * OWN_COLUMNS)
#define BLOCKS_ACROSS (TILE_COLUMNS / BLOCK_COLUMNS)
// Tiles go down this many rows of tiles first, so that those in progress share more of a and b.
#define BAND 8
// The terms that one multiplication takes.
#define STEP (MMA ? 4 : 1)

#ifdef CLARRAY_POCL  // which would take seconds to compile the loops unrolled
#define UNROLL
#else
#define UNROLL _Pragma("unroll")
#endif

// What one access to memory moves.
typedef union {
    uint4 bits;
    T at[RUN];
} Run;

typedef struct {
    T a[DEPTH * PITCH(TILE_ROWS)], b[DEPTH * PITCH(TILE_COLUMNS)];
} Slabs;

typedef struct {
    Run left[OWN_ROWS / RUN], right[OWN_COLUMNS / RUN / (MMA ? 2 : 1)];
} Factors;

// The corner of a work-item's block, and its place in the block's grid.
typedef struct {
    int top, left, down, across;
} Seat;

static inline uint4 bits_at(local const T *place) {
    return *(local const uint4 *)place;
}

static inline Factors factors_at(local const Slabs *slabs, int term, Seat seat) {
    Factors f;
    if (MMA) term += seat.across;
    local const T *a = slabs->a + seat.top + place_of(term, RUN * seat.down, TILE_ROWS);
    local const T *b =
        slabs->b + seat.left + place_of(term, MMA ? 2 * seat.down : 4 * seat.across, TILE_COLUMNS);
    #pragma unroll
    for (int i = 0; i < OWN_ROWS; i += RUN) f.left[i / RUN].bits = bits_at(a + 8 * i);
    #pragma unroll
    for (int j = 0; j < OWN_COLUMNS; j += MMA ? 4 : RUN)
        f.right[j / (MMA ? 4 : RUN)].bits = bits_at(b + j / 4 * 16 + j % 4);
    return f;
}

static inline void multiply(T sums[OWN_ROWS][OWN_COLUMNS], const Factors *f) {
#if MMA
    // One instruction multiplies 16 x 4 by 4 x 8. It takes a run of a as its rows `down` and
    // `down + 8`; the halves of a run of b go to two instructions, whose columns interleave.
    #pragma unroll
    for (int i = 0; i < OWN_ROWS; i += 2)
        #pragma unroll
        for (int n = 0; n < OWN_COLUMNS / 2; n++) {
            const int j = n / 2 * 4 + n % 2;
            __asm__ __volatile__(
                "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+d"(sums[i][j]), "+d"(sums[i][j + 2]), "+d"(sums[i + 1][j]),
                  "+d"(sums[i + 1][j + 2])
                : "d"(f->left[i / 2].at[0]), "d"(f->left[i / 2].at[1]),
                  "d"(f->right[n / 2].at[n % 2]));
        }
#else
    // Back and forth, so that each product shares a register with the one before it.
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++)
        #pragma unroll
        for (int n = 0; n < OWN_COLUMNS; n++) {
            const int j = i % 2 ? OWN_COLUMNS - 1 - n : n;
            sums[i][j] = multiply_add(f->left[i / RUN].at[i % RUN], f->right[j / RUN].at[j % RUN],
                                      sums[i][j]);
        }
#endif
}

// Writes four neighbours in a row of c, of which the first `live` exist.
static inline void store_four(global T *c, long stride, int live, const T *values) {
    if (live >= 4 && stride == 1 && (size_t)c % 16 == 0) {
        #pragma unroll
        for (int j = 0; j < 4; j += RUN) {
            Run run;
            #pragma unroll
            for (int k = 0; k < RUN; k++) run.at[k] = values[j + k];
            *(global uint4 *)(c + j) = run.bits;
        }
        return;
    }
    #pragma unroll
    for (int j = 0; j < 4; j++)
        if (j < live) c[j * stride] = values[j];
}

// Updates a row of sums that starts at c, where `live` columns remain. All its reads come first,
// since none could pass a write.
static inline void update_row(global T *c, long stride, int live, T alpha, const T *sums, T beta) {
    const int read = is_zero(beta) ? 0 : live;
    T values[OWN_COLUMNS];
    #pragma unroll
    for (int j = 0; j < OWN_COLUMNS; j++) {
        const int column = j / 4 * 16 + j % 4;
        values[j] = blend(alpha, sums[j], beta, column < read ? c[column * stride] : (T)0);
    }
    #pragma unroll
    for (int j = 0; j < OWN_COLUMNS; j += 4)
        store_four(c + 4 * j * stride, stride, live - 4 * j, values + j);
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void gemm_tiles(global T *c, long c_offset, global const T *a, long a_offset,
                       global const T *b, long b_offset, const Product p, T alpha, T beta,
                       long tiles_down, long tiles_across) {
    local Slabs slabs[STAGES] __attribute__((aligned(16)));
    const uint tiles = tiles_down * tiles_across, tile = (uint)get_group_id(0) % tiles;
    const uint band = tile / (BAND * (uint)tiles_across) * BAND;
    const uint in_band = tile - band * (uint)tiles_across;
    const uint band_height = min((uint)BAND, (uint)tiles_down - band);
    const long top = (long)(band + in_band % band_height) * TILE_ROWS;
    const long left = (long)(in_band / band_height) * TILE_COLUMNS;
    const int rows = min((long)TILE_ROWS, p.ROWS.extent - top);
    const int columns = min((long)TILE_COLUMNS, p.COLUMNS.extent - left);
    const Part at = locate(p, FIRST_STACK_AXIS, (uint)get_group_id(0) / tiles);
    Fetcher from_a, from_b;
    a += a_offset + at.a, b += b_offset + at.b;
#if A_WALKS
    aim_walks(&from_a, a, p.in_a, top, first_term_of_part(p), TILE_ROWS, rows);
#else
    aim(&from_a, a + top * p.ROWS.a, p.ROWS.a, p.inner.a, TILE_ROWS, rows);
#endif
#if B_WALKS
    aim_walks(&from_b, b, p.in_b, left, first_term_of_part(p), TILE_COLUMNS, columns);
#else
    aim(&from_b, b + left * p.COLUMNS.b, p.COLUMNS.b, p.inner.b, TILE_COLUMNS, columns);
#endif

    int terms_left = at.terms;
    #pragma unroll
    for (int stage = 0; stage < STAGES; stage++) {
        if (stage == 1) {
            finish_fetch(&from_a, slabs[0].a, TILE_ROWS);
            finish_fetch(&from_b, slabs[0].b, TILE_COLUMNS);
        }
        start_fetch(&from_a, slabs[stage].a, TILE_ROWS, terms_left - stage * DEPTH);
        start_fetch(&from_b, slabs[stage].b, TILE_COLUMNS, terms_left - stage * DEPTH);
        mark_batch();
    }
    await_all_but(STAGES - 1);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint id = get_local_id(0), block = id / 32;
    const Seat seat = {block / BLOCKS_ACROSS * BLOCK_ROWS, block % BLOCKS_ACROSS * BLOCK_COLUMNS,
                       id % 32 / 4, id % 4};
    T sums[OWN_ROWS][OWN_COLUMNS] = {0};
    Factors next = factors_at(slabs, 0, seat);
    int stage = 0;
    do {
        UNROLL
        for (int term = STEP; term < DEPTH; term += STEP) {
            const Factors present = next;
            next = factors_at(slabs + stage, term, seat);
            multiply(sums, &present);
        }
        // With its last factors in registers, a stage is free once the next one is complete.
        const Factors last = next;
        local Slabs *spent = slabs + stage;
        stage = stage == STAGES - 1 ? 0 : stage + 1;
        finish_fetch(&from_a, slabs[stage].a, TILE_ROWS);
        finish_fetch(&from_b, slabs[stage].b, TILE_COLUMNS);
        await_all_but(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        next = factors_at(slabs + stage, 0, seat);
        start_fetch(&from_a, spent->a, TILE_ROWS, terms_left - STAGES * DEPTH);
        start_fetch(&from_b, spent->b, TILE_COLUMNS, terms_left - STAGES * DEPTH);
        mark_batch();
        multiply(sums, &last);
    } while ((terms_left -= DEPTH) > 0);
    await_all_but(0);

    const int column = seat.left + 4 * seat.across;
    c += c_offset + at.c + top * p.ROWS.c + (left + column) * p.COLUMNS.c;
    UNROLL
    for (int i = 0; i < OWN_ROWS; i++) {
        const int row = seat.top + (i / RUN * 8 + seat.down) * RUN + i % RUN;
        update_row(c + row * p.ROWS.c, p.COLUMNS.c, row < rows ? columns - column : 0, alpha,
                   sums[i], beta);
    }
}
