// LU with row pivoting of a tall panel of at most BLOCK columns, by one work-group.
//
// Waiting for memory is what limits a single compute unit. So the panel is taken in strips of STRIP
// columns, which fit in registers: a strip gets the updates of all earlier ones when its turn
// comes, and is then factored without a load. A work-item holds OWN rows. With TALL there are more
// rows than that, and the others are worked on in global memory.
//
// No row moves before the end. A pivot's row retires, and is copied into `top`.

#include "linalg/factoring.cl"

// This many neighbours hold neighbouring rows.
#define LANES (GROUP < 32 ? GROUP : 32)
#define HELD_ROWS (GROUP * OWN)
// The columns of multipliers that a strip loads at a time.
#define IN_FLIGHT (STRIP / 2)

typedef struct {
    // The panel's first rows as they will be. A strip may be written beyond their end.
    T top[BLOCK][BLOCK + STRIP + 1];
    // For each column, the size and the row of its pivot.
    uint largest[BLOCK], source[BLOCK];
    // If rows were exchanged at each step: where the first ones would be, and which in their place.
    uint place[BLOCK], occupant[BLOCK];
} Shared;

// Columns move up by one at each step, so that x[i][0] is in the present one.
typedef struct {
    T x[OWN][STRIP];
    int first_row;
    uint open;  // a bit for each row that exists and has not retired
} Held;

typedef struct {
    uint size, row;
} Candidate;

// The leading bits of LAPACK's measure, rounded up. It is never 0, and largest for NaN.
static inline uint size_of(T value) {
#if REAL_BYTES == 8
    return (as_ulong(taxicab_size(value)) + 0x1FFFFFFFFUL) >> 32;
#else
    return as_uint(taxicab_size(value)) + 1;
#endif
}

// Dividing is multiplying by both in turn: the reciprocal alone could leave the normal range.
typedef struct {
    REAL unit;
    T inverse;
} Divisor;

static inline Divisor divisor_for(T pivot) {
    const REAL size = taxicab_size(pivot);
    const REAL unit = size < 0x1p-60f ? 0x1p60f : size > 0x1p60f ? 0x1p-60f : 1;
    const Divisor divisor = {unit, over(from_real(1), size == 0 ? from_real(unit) : pivot * unit)};
    return divisor;
}
#define divided(value, divisor) times((value) * (divisor).unit, (divisor).inverse)

// Loads the strip from column `first` on, less what the earlier strips add to it.
static inline void load_strip(Held *held, global const T *panel, int pitch, local const Shared *s,
                              int first, int width) {
    global const T *rows = panel + held->first_row;
    #pragma unroll
    for (int c = 0; c < STRIP; c++) {
        const uint wanted = first + c < width ? held->open : 0;
        #pragma unroll
        for (int i = 0; i < OWN; i++)
            held->x[i][c] = wanted >> i & 1 ? (rows + (first + c) * pitch)[i * LANES] : (T)0;
    }
    ROLLED
    for (int start = 0; start < (held->open ? first : 0); start += IN_FLIGHT) {
        T left[IN_FLIGHT][OWN];
        #pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++)
            #pragma unroll
            for (int i = 0; i < OWN; i++)
                left[k][i] = held->open >> i & 1 ? (rows + (start + k) * pitch)[i * LANES] : (T)0;
        #pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++)
            #pragma unroll
            for (int c = 0; c < STRIP; c++)
                #pragma unroll
                for (int i = 0; i < OWN; i++)
                    held->x[i][c] =
                        multiply_add(-left[k][i], s->top[start + k][first + c], held->x[i][c]);
    }
}

static inline Candidate best_held(const Held *held) {
    Candidate best = {0, 0};
    #pragma unroll
    for (int i = 0; i < OWN; i++) {
        const uint size = size_of(held->x[i][0]);
        if (held->open >> i & 1 && size > best.size) best.size = size, best.row = i * LANES;
    }
    best.row += held->first_row;
    return best;
}

static inline void retire(Held *held, int row, local T *copy) {
    #pragma unroll
    for (int i = 0; i < OWN; i++) {
        if (row != held->first_row + i * LANES) continue;
        held->open &= ~(1 << i);
        #pragma unroll
        for (int c = 0; c < STRIP; c++) copy[c] = held->x[i][c];
    }
}

// The multipliers go to `column`.
static inline void eliminate(Held *held, global T *column, local const T *pivot_row) {
    const Divisor divisor = divisor_for(pivot_row[0]);
    T upper[STRIP];
    #pragma unroll
    for (int c = 1; c < STRIP; c++) upper[c] = pivot_row[c];
    #pragma unroll
    for (int i = 0; i < OWN; i++) {
        const T multiplier = divided(held->x[i][0], divisor);
        if (held->open >> i & 1) (column + held->first_row)[i * LANES] = multiplier;
        #pragma unroll
        for (int c = 1; c < STRIP; c++)
            held->x[i][c - 1] = multiply_add(-multiplier, upper[c], held->x[i][c]);
    }
}

// `load_strip` and `eliminate` on a row that is not held, for the `columns` that remain of the
// strip. Each returns the row's element in the next column to be searched.
static inline T catch_up_in_memory(global T *row, int pitch, local const Shared *s, int first,
                                   int columns) {
    T x[STRIP];
    #pragma unroll
    for (int c = 0; c < STRIP; c++) x[c] = c < columns ? row[(first + c) * pitch] : (T)0;
    #pragma unroll 4
    for (int k = 0; k < first; k++)
        #pragma unroll
        for (int c = 0; c < STRIP; c++)
            x[c] = multiply_add(-row[k * pitch], s->top[k][first + c], x[c]);
    #pragma unroll
    for (int c = 0; c < STRIP; c++)
        if (c < columns) row[(first + c) * pitch] = x[c];
    return x[0];
}

static inline T eliminate_in_memory(global T *element, int pitch, local const T *pivot_row,
                                    Divisor divisor, int columns) {
    T x[STRIP];
    #pragma unroll
    for (int c = 0; c < STRIP; c++) x[c] = c < columns ? element[c * pitch] : (T)0;
    *element = x[0] = divided(x[0], divisor);
    #pragma unroll
    for (int c = 1; c < STRIP; c++)
        if (c < columns) element[c * pitch] = x[c] = multiply_add(-x[0], pivot_row[c], x[c]);
    return x[1];
}

// A row that is not held has retired if it is among the first `steps` sources.
static inline void consider(Candidate *best, T value, uint row, local const Shared *s, int steps) {
    const uint size = size_of(value);
    if (size <= best->size) return;
    for (int k = 0; k < steps; k++)
        if (s->source[k] == row) return;
    best->size = size, best->row = row;
}

// Completes the rows of `top` from `first` to `end`, which have only their part of the triangle
// within that strip.
static inline void complete_top(local Shared *s, global const T *panel, int pitch, int first,
                                int end, int width) {
    const int id = get_local_id(0), count = (end - first) * BLOCK;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int e = id; e < count; e += GROUP) {
        const int j = first + e / BLOCK, c = e % BLOCK;
        if (c < j || c >= end) s->top[j][c] = c < width ? panel[c * pitch + s->source[j]] : (T)0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int e = id; e < count; e += GROUP) {
        const int j = first + e / BLOCK, c = e % BLOCK;
        if (c < end) continue;
        T x = s->top[j][c];
        #pragma unroll 4
        for (int k = 0; k < first; k++) x = multiply_add(-s->top[j][k], s->top[k][c], x);
        s->top[j][c] = x;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = end + id; c < width; c += GROUP) {
        T x[STRIP];
        #pragma unroll
        for (int j = 0; j < STRIP; j++) {
            x[j] = s->top[first + j][c];
            #pragma unroll
            for (int k = 0; k < j; k++)
                x[j] = multiply_add(-s->top[first + j][first + k], x[k], x[j]);
        }
        #pragma unroll
        for (int j = 1; j < STRIP; j++) s->top[first + j][c] = x[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Notes the exchange that would bring `row` to place j.
static inline void note_exchange(local Shared *s, int j, uint row, uint width) {
    const uint from = row < width ? s->place[row] : row, displaced = s->occupant[j];
    s->place[displaced] = from;
    if (row < width) s->place[row] = j;
    if (from < width) s->occupant[from] = displaced;
    // From now on, this tells whether step j changed the determinant's sign.
    s->occupant[j] = from != j;
}

// Moves the rows of the panel, and of the `done` columns on its left, a block at a time.
static inline void move_rows(local Shared *s, global T *panel, int pitch, int width, int done) {
    const int id = get_local_id(0);
    int left = 0;
    do {
        const int count = (left ? BLOCK : width) * BLOCK;
        for (int e = id; e < count && left; e += GROUP) {
            const int k = e % BLOCK, c = e / BLOCK;
            if (k < width) s->top[k][c] = (panel + (left + c) * pitch)[s->source[k]];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int e = id; e < count; e += GROUP) {
            const int k = e % BLOCK, c = e / BLOCK;
            global T *column = panel + (left + c) * pitch;
            if (k >= width) continue;
            if (s->place[k] >= width) column[s->place[k]] = column[k];
            column[k] = s->top[k][c];
        }
    } while ((left -= BLOCK) >= -done);
}

// The panel is the last `height` rows of packed columns of `order` elements. Each of its first
// `width` rows gets a Move. The matrix's `diagonal` gets the pivots, negated for each exchange.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void factor_panel(global T *panel, long panel_offset, global Move *moves, long moves_offset,
                         global T *diagonal, long diagonal_offset, long matrix_stride, long order,
                         long height, long width, long done) {
    local Shared s;
    const int id = get_local_id(0), pitch = order, h = height, w = width;
    panel += panel_offset + get_group_id(0) * matrix_stride;
    moves += moves_offset + get_group_id(0) * BLOCK;
    diagonal += diagonal_offset + (get_group_id(0) + 1) * order - height;
    for (int k = id; k < BLOCK; k += GROUP) {
        s.largest[k] = 0, s.source[k] = UINT_MAX;
        s.place[k] = s.occupant[k] = k;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Held held;
    held.first_row = id / LANES * LANES * OWN + id % LANES;
    held.open = (1 << clamp((h - held.first_row + LANES - 1) / LANES, 0, OWN)) - 1;
    // How many sources to compare the rows in memory with: all up to this work-item's latest.
    int steps = 0, first = 0;
    do {
        const int end = min(first + STRIP, w);
        Candidate other = {0, 0};
        for (int r = HELD_ROWS + id; TALL && r < h; r += GROUP)
            consider(&other, catch_up_in_memory(panel + r, pitch, &s, first, end - first), r, &s,
                     steps);
        load_strip(&held, panel, pitch, &s, first, w);
        int j = first;
        ROLLED
        do {
            Candidate best = {0, 0};
            if (held.open) best = best_held(&held);
            if (TALL && other.size > best.size) best = other;
            atomic_max(&s.largest[j], best.size);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (best.size == s.largest[j]) atomic_min(&s.source[j], best.row);
            barrier(CLK_LOCAL_MEM_FENCE);
            const uint source = s.source[j];
            local T *pivot_row = &s.top[j][j];
            if (best.size && best.row == source) {
                if (TALL && source >= HELD_ROWS) {
                    for (int c = 0; c < STRIP; c++)
                        pivot_row[c] = j + c < end ? panel[(j + c) * pitch + source] : (T)0;
                    steps = j + 1;
                } else {
                    retire(&held, source, pivot_row);
                }
            }
            if (id == GROUP - 1) note_exchange(&s, j, source, w);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (held.open) eliminate(&held, panel + j * pitch, pivot_row);
            if (TALL) {
                const Divisor divisor = divisor_for(*pivot_row);
                other.size = 0;
                for (int r = HELD_ROWS + id; r < h; r += GROUP) {
                    global T *element = panel + j * pitch + r;
                    const T next = eliminate_in_memory(element, pitch, pivot_row, divisor, end - j);
                    consider(&other, next, r, &s, steps);
                }
            }
        } while (++j < end);
        complete_top(&s, panel, pitch, first, end, w);
    } while ((first += STRIP) < w);

    for (int k = id; k < w; k += GROUP) {
        const Move move = {s.source[k], s.place[k]};
        moves[k] = move;
        diagonal[k] = s.occupant[k] ? -s.top[k][k] : s.top[k][k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    move_rows(&s, panel, pitch, w, done);
}
