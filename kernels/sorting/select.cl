// The values at RANKS places in the sorted order of each long row, without moving an element. Each
// pass settles one more digit of their keys, from the highest down, by counting the digits of the
// elements whose keys have one of the `prefixes` found so far. Equal prefixes share a tally.

#include "sorting/keys.cl"

#define ITEMS 8

static inline int first_match(const WORD *prefixes, WORD prefix) {
    int match = RANKS;
    #pragma unroll
    for (int k = RANKS - 1; k >= 0; k--) match = prefixes[k] == prefix ? k : match;
    return match;
}

// counts[row][rank][digit] starts at zero. A GROUP of one is a CPU's thread.
kernel void select_count(global const WORD *source, long source_offset,
                         global const WORD *prefixes, long prefixes_offset,
                         global uint *counts, long counts_offset, long length, long chunks,
                         long chunk_length, long shift, order_t order) {
    local uint tally[RANKS * DIGITS];
    const long row = (uint)get_group_id(0) / (uint)chunks;
    const long start = (uint)get_group_id(0) % (uint)chunks * chunk_length;
    const uint worker = get_local_id(0), size = min(chunk_length, length - start);
    const WORD settled = (ulong)LAST_KEY << shift << 8;
    source += source_offset + row * length + start;
    counts += counts_offset + row * RANKS * DIGITS;
    WORD wanted[RANKS];
    for (int k = 0; k < RANKS; k++) wanted[k] = prefixes[prefixes_offset + row * RANKS + k];

    for (int i = worker; i < RANKS * DIGITS; i += GROUP) tally[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = worker; at < size; at += GROUP * ITEMS) {
        WORD keys[ITEMS];
        #pragma unroll
        for (int i = 0; i < ITEMS; i++)
            keys[i] = key_of(source[min(at + i * GROUP, size - 1)], order);
        #pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            const int k = first_match(wanted, keys[i] & settled);
            if (k == RANKS || at + i * GROUP >= size) continue;
            local uint *counter = &tally[k * DIGITS + (uint)(keys[i] >> (int)shift) % DIGITS];
            if (GROUP == 1) ++*counter;
            else atomic_inc(counter);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = worker; i < RANKS * DIGITS; i += GROUP)
        if (tally[i]) atomic_add(&counts[i], tally[i]);
}

// A work-item for each rank, which becomes a rank among the elements with the longer prefix. After
// the last digit that prefix is a key, and the element is written in its place.
kernel void select_narrow(global const uint *counts, long counts_offset,
                          global const WORD *prefixes, long prefixes_offset,
                          global WORD *longer, long longer_offset,
                          global long *ranks, long ranks_offset, long rows, long shift,
                          order_t order) {
    const long i = get_global_id(0), first = i - i % RANKS;
    if (i >= rows * RANKS) return;
    WORD wanted[RANKS];
    for (int k = 0; k < RANKS; k++) wanted[k] = prefixes[prefixes_offset + first + k];
    const WORD prefix = prefixes[prefixes_offset + i];
    counts += counts_offset + (first + first_match(wanted, prefix)) * DIGITS;

    const uint rank = ranks[ranks_offset + i];
    uint digit = 0, below = 0, sum = 0;
    #pragma unroll 16
    for (int other = 0; other < DIGITS; other++) {
        sum += counts[other];
        digit += sum <= rank;
        below = sum <= rank ? sum : below;
    }
    ranks[ranks_offset + i] = rank - below;
    const WORD key = prefix | (WORD)digit << shift;
    longer[longer_offset + i] = shift ? key : word_of(key, order);
}
