// A work-item computes a tile of c. It packs a strip of b once for all the tile's rows, and keeps
// the sums of STRIP rows in vector registers.

#include "gemm/product.cl"

#define DEPTH 128
#define STRIP 4

// Elements by their place in the tile, and among the DEPTH terms from `start` on.
#if A_WALKS
#define from_a(i, k) (a + offset_along(p.in_a.lines, top + (i)))[terms_in_a[k]]
#else
#define from_a(i, k) a[(i) * p.ROWS.a + (start + (k)) * p.inner.a]
#endif
#if B_WALKS
#define from_b(k, j)                                           \
    (b + offset_along(p.in_b.lines, left + (j)))[offset_along( \
        p.in_b.terms, first_term_of_part(p) + start + (k))]
#else
#define from_b(k, j) b[(start + (k)) * p.inner.b + (j) * p.COLUMNS.b]
#endif

kernel void gemm_tiles(global T *c, long c_offset, global const T *a, long a_offset,
                       global const T *b, long b_offset, const Product p, T alpha, T beta,
                       long tiles_down, long tiles_across) {
    const long tile = get_group_id(0);
    const long left = tile % tiles_across * TILE_COLUMNS;
    const long top = tile / tiles_across % tiles_down * TILE_ROWS;
    const int rows = min((long)TILE_ROWS, p.ROWS.extent - top);
    const int columns = min((long)TILE_COLUMNS, p.COLUMNS.extent - left);
    const Part at = locate(p, FIRST_STACK_AXIS, tile / tiles_across / tiles_down);
    a += a_offset + at.a + top * p.ROWS.a;
    b += b_offset + at.b + left * p.COLUMNS.b;
    c += c_offset + at.c + top * p.ROWS.c + left * p.COLUMNS.c;

    T totals[TILE_ROWS][TILE_COLUMNS] = {0}, packed[DEPTH][TILE_COLUMNS];
    for (long start = 0; start < at.terms; start += DEPTH) {
        const int depth = min((long)DEPTH, at.terms - start);
#if A_WALKS
        int terms_in_a[DEPTH];
        for (int k = 0; k < depth; k++)
            terms_in_a[k] = offset_along(p.in_a.terms, first_term_of_part(p) + start + k);
#endif
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < TILE_COLUMNS; j++) packed[k][j] = from_b(k, min(j, columns - 1));
        for (int row = 0; row < rows; row += STRIP) {
            T sums[STRIP][TILE_COLUMNS] = {0};
            for (int k = 0; k < depth; k++) {
                #pragma unroll
                for (int i = 0; i < STRIP; i++) {
                    const T factor = from_a(min(row + i, rows - 1), k);
                    #pragma unroll
                    for (int j = 0; j < TILE_COLUMNS; j++)
                        sums[i][j] = multiply_add(factor, packed[k][j], sums[i][j]);
                }
            }
            for (int i = 0; i < STRIP; i++)
                for (int j = 0; j < TILE_COLUMNS; j++) totals[row + i][j] += sums[i][j];
        }
    }
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            update(c + i * p.ROWS.c + j * p.COLUMNS.c, alpha, totals[i][j], beta);
}
