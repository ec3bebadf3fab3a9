// A stable merge sort of rows that fit in local memory. Rows are padded to a power of two, and a
// group takes as many as fill its tile. Each work-item sorts ITEMS neighbours in registers, and
// then produces the same stretch of every round of merges.

#include "sorting/keys.cl"
#include "sorting/unrolled.cl"

#define TILE (GROUP * ITEMS)
// Gaps put the stretches of neighbouring work-items in different banks.
#define SPREAD(slot) ((slot) + (slot) / 32)

static inline void exchange_if_less(WORD *keys, uint *origins, int later, bool allowed) {
    const WORD first = keys[later - 1], second = keys[later];
    const uint first_origin = origins[later - 1], second_origin = origins[later];
    const bool swap = allowed && second < first;
    keys[later - 1] = swap ? second : first;
    keys[later] = swap ? first : second;
    origins[later - 1] = swap ? second_origin : first_origin;
    origins[later] = swap ? first_origin : second_origin;
}

// How many of the first `taken` results of merging the two runs at `start` are from the first.
static inline uint share_of_first(local const WORD *keys, uint start, uint width, uint taken) {
    uint low = taken > width ? taken - width : 0, high = min(taken, width);
    while (low < high) {
        const uint middle = (low + high) / 2;
        const uint left = start + middle, right = start + width + taken - 1 - middle;
        if (keys[SPREAD(right)] < keys[SPREAD(left)]) high = middle;
        else low = middle + 1;
    }
    return low;
}

// `result` holds positions, as longs, or else the elements.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_rows(global const WORD *source, long source_offset,
               global WORD *result, long result_offset, long wants_positions, long rows,
               long length, long padded_bits, order_t order) {
    local WORD shared_keys[SPREAD(TILE)];
    local ushort shared_origins[SPREAD(TILE)];
    const uint worker = get_local_id(0), mine = worker * ITEMS;
    const uint bits = padded_bits, padded = 1 << bits, columns = length;
    const long first_row = get_group_id(0) * (long)(TILE >> bits);
    const uint live_rows = min(rows - first_row, (long)(TILE >> bits));
    source += source_offset + first_row * length;
    result_offset += first_row * length;

    UNROLLED for (int i = 0; i < ITEMS; i++) {
        const uint slot = i * GROUP + worker, row = slot >> bits, column = slot & (padded - 1);
        const bool live = row < live_rows && column < columns;
        const WORD key = key_of(source[live ? row * columns + column : 0], order);
        shared_keys[SPREAD(slot)] = key | -(WORD)!live;  // no branch, so the loads overlap
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    WORD keys[ITEMS];
    uint origins[ITEMS];
    UNROLLED for (int i = 0; i < ITEMS; i++) {
        keys[i] = shared_keys[SPREAD(mine + i)];
        origins[i] = (mine + i) & (padded - 1);
    }
    // Odd-even transposition, which is stable, and here never crosses the start of a row.
    for (uint sweeps = 0; sweeps < min(padded, (uint)ITEMS); sweeps += 2) {
        UNROLLED for (int i = 1; i < ITEMS; i += 2) exchange_if_less(keys, origins, i, true);
        UNROLLED for (int i = 2; i < ITEMS; i += 2)
            exchange_if_less(keys, origins, i, i & (padded - 1));
    }

    for (uint width = ITEMS;; width *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int i = 0; i < ITEMS; i++) {
            shared_keys[SPREAD(mine + i)] = keys[i];
            shared_origins[SPREAD(mine + i)] = origins[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (width >= padded) break;

        const uint start = mine & -(2 * width), middle = start + width, end = middle + width;
        uint left = start + share_of_first(shared_keys, start, width, mine - start);
        uint right = middle + mine - left;
        WORD left_key = shared_keys[SPREAD(left)];
        WORD right_key = shared_keys[SPREAD(min(right, end - 1))];
        UNROLLED for (int i = 0; i < ITEMS; i++) {
            const bool from_right = right < end && (left >= middle || right_key < left_key);
            const uint slot = from_right ? right++ : left++;
            keys[i] = from_right ? right_key : left_key;
            origins[i] = shared_origins[SPREAD(slot)];
            const WORD next = shared_keys[SPREAD(min(slot + 1, end - 1))];
            left_key = from_right ? left_key : next;
            right_key = from_right ? next : right_key;
        }
    }

    UNROLLED for (int i = 0; i < ITEMS; i++) {
        const uint slot = i * GROUP + worker, row = slot >> bits, column = slot & (padded - 1);
        if (row >= live_rows || column >= columns) continue;
        const uint origin = shared_origins[SPREAD(slot)];
        const long at = result_offset + row * columns + column;
        if (wants_positions) ((global long *)result)[at] = origin;
        else result[at] = source[row * columns + origin];
    }
}
