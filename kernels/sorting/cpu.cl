// Stable sorts for a CPU, where a work-item is a thread with a long stretch of work. With
// POSITIONS, each element's first position moves with it. A PLACE can count a row's elements.

#include "sorting/keys.cl"

#define PASSES ((int)sizeof(WORD))
#define SHORT_ROW (12 * PASSES)

// Moves the elements [start, end) to the places that `next` holds for their digits. Without
// `old_positions`, they have not moved before.
static inline void distribute(global const WORD *source, global WORD *target,
                              global const PLACE *old_positions, global PLACE *new_positions,
                              PLACE start, PLACE end, PLACE *next, int shift, order_t order) {
    for (PLACE i = start; i < end; i++) {
        const WORD word = source[i];
        const PLACE place = next[digit_of(word, order, shift)]++;
        target[place] = word;
        if (POSITIONS) new_positions[place] = old_positions ? old_positions[i] : i;
    }
}

// Each element's place is the number of those that precede it: no branch depends on the data.
static inline void sort_by_counting(global const WORD *source, global WORD *target,
                                    global PLACE *positions, uint length, order_t order) {
    WORD keys[SHORT_ROW];
    for (uint i = 0; i < length; i++) keys[i] = key_of(source[i], order);
    for (uint i = 0; i < length; i++) {
        uint place = 0;
        for (uint other = 0; other < length; other++)
            place += (keys[other] < keys[i]) | ((keys[other] == keys[i]) & (other < i));
        target[place] = source[i];
        if (POSITIONS) positions[place] = i;
    }
}

static inline void sort_by_digits(global const WORD *source, global WORD *target,
                                  global WORD *spare, global PLACE *positions,
                                  global PLACE *spare_positions, PLACE length, order_t order) {
    PLACE next[PASSES][DIGITS] = {{0}};
    for (PLACE i = 0; i < length; i++) {
        const WORD word = source[i];
        for (int pass = 0; pass < PASSES; pass++) next[pass][digit_of(word, order, 8 * pass)]++;
    }
    // A digit that all elements share needs no pass, but one pass must make the copy.
    int shifts[PASSES] = {0}, needed = 0;
    for (int pass = 0; pass < PASSES; pass++)
        if (next[pass][digit_of(source[0], order, 8 * pass)] < length) shifts[needed++] = 8 * pass;
    needed = max(needed, 1);

    global const PLACE *old_positions = 0;
    for (int step = 0; step < needed; step++) {
        PLACE *places = next[shifts[step] / 8];
        for (PLACE digit = 0, sum = 0; digit < DIGITS; digit++) {
            sum += places[digit];
            places[digit] = sum - places[digit];
        }
        const bool to_target = (needed - step) % 2;
        global WORD *words = to_target ? target : spare;
        global PLACE *new_positions = to_target ? positions : spare_positions;
        distribute(source, words, old_positions, new_positions, 0, length, places, shifts[step],
                   order);
        source = words;
        old_positions = new_positions;
    }
}

// Each work-item sorts whole rows, and has one row of the spare arrays to itself.
kernel void sort_rows(global const WORD *source, long source_offset,
                      global WORD *target, long target_offset,
                      global WORD *spare, long spare_offset,
                      global PLACE *positions, long positions_offset,
                      global PLACE *spare_positions, long spare_positions_offset, long rows,
                      long length, order_t order) {
    const long task = get_global_id(0), tasks = get_global_size(0);
    spare += spare_offset + task * length;
    spare_positions += spare_positions_offset + task * length;
    for (long row = rows * task / tasks; row < rows * (task + 1) / tasks; row++) {
        global const WORD *from = source + source_offset + row * length;
        global WORD *to = target + target_offset + row * length;
        global PLACE *row_positions = positions + positions_offset + row * length;
        if (length <= SHORT_ROW) sort_by_counting(from, to, row_positions, length, order);
        else sort_by_digits(from, to, spare, row_positions, spare_positions, length, order);
    }
}

// Few long rows are cut into `chunks`, and each pass is these two launches.
kernel void radix_count(global const WORD *source, long source_offset,
                        global PLACE *counts, long counts_offset, long length, long chunks,
                        long chunk_length, long shift, order_t order) {
    const long task = get_global_id(0), start = task % chunks * chunk_length;
    source += source_offset + task / chunks * length;
    PLACE tally[DIGITS] = {0};
    for (long i = start; i < min(start + chunk_length, length); i++)
        tally[digit_of(source[i], order, shift)]++;
    for (int digit = 0; digit < DIGITS; digit++)
        counts[counts_offset + task * DIGITS + digit] = tally[digit];
}

kernel void radix_scatter(global const WORD *source, long source_offset,
                          global WORD *target, long target_offset,
                          global const PLACE *old_positions, long old_offset,
                          global PLACE *new_positions, long new_offset,
                          global const PLACE *counts, long counts_offset, long length, long chunks,
                          long chunk_length, long shift, order_t order) {
    const long row = get_global_id(0) / chunks, chunk = get_global_id(0) % chunks;
    const long start = chunk * chunk_length, row_start = row * length;
    counts += counts_offset + row * chunks * DIGITS;
    PLACE next[DIGITS];
    for (PLACE digit = 0, sum = 0; digit < DIGITS; digit++) {
        for (long other = 0; other < chunks; other++) {
            if (other == chunk) next[digit] = sum;
            sum += counts[other * DIGITS + digit];
        }
    }
    distribute(source + source_offset + row_start, target + target_offset + row_start,
               shift ? old_positions + old_offset + row_start : 0,
               new_positions + new_offset + row_start, start, min(start + chunk_length, length),
               next, shift, order);
}
