// Assignment on a GPU, with a work-item for each element.
//
// Where offsets may repeat, `claim_places` first fills a hash table with the last `i` of each
// offset, and only that one writes. The table has 2**bits slots, at least twice the count, and
// starts out EMPTY. Which slot an offset gets may vary between runs, but its owner does not.

#include "scatter/places.cl"

#define EMPTY -1
#define GOLDEN 0x9E3779B97F4A7C15UL

// Neighbouring offsets start in neighbouring slots, which is kind to the cache. On a collision
// each goes on by an odd step of its own, so that runs of them do not pile up.
static inline uint first_slot(ulong offset, int bits) {
    return (offset + ((offset >> bits) * GOLDEN >> 32)) & ((1UL << bits) - 1);
}

static inline uint next_slot(uint slot, ulong offset, int bits) {
    return (slot + (offset * GOLDEN >> 32 | 1)) & ((1UL << bits) - 1);
}

// The slot's owner so far.
static inline int claim_if_empty(volatile global int *slot, int i) {
#ifdef CLARRAY_NVIDIA
    // Atomics on one address queue up, and loads do not. A stale owner has the right offset too.
    const int owner = *slot;
    if (owner != EMPTY) return owner;
#endif
    return atomic_cmpxchg(slot, EMPTY, i);
}

kernel void claim_places(global int *owners, long owners_offset,
                         global const long *offsets, long offsets_offset, long count, long bits) {
    // From the end, so that the winners tend to come first and the others have nothing to write.
    const int i = count - 1 - (long)get_global_id(0);
    if (i < 0) return;
    owners += owners_offset;
    offsets += offsets_offset;
    const long offset = offsets[i];
    for (uint slot = first_slot(offset, bits);; slot = next_slot(slot, offset, bits)) {
        const int owner = claim_if_empty(owners + slot, i);
        if (owner == EMPTY) return;
        if (offsets[owner] == offset) {
            if (owner < i) atomic_max(owners + slot, i);
            return;
        }
    }
}

// With no `bits` there is no table, and every element is written.
kernel void assign_places(global T_MEMORY *restrict target, long target_offset,
                          global const long *offsets, long offsets_offset,
                          global const T_MEMORY *values, long values_offset,
                          global const int *owners, long owners_offset,
                          const places_t p, long bits) {
    const element_t e = own_element(p.rows, p.count, p.columns);
    if (e.row >= p.rows) return;
    offsets += offsets_offset;
    const long offset = offsets[e.i];
    if (bits) {
        for (uint slot = first_slot(offset, bits);; slot = next_slot(slot, offset, bits)) {
            const int owner = owners[owners_offset + slot];
            if (owner == e.i) break;
            if (offsets[owner] == offset) return;
        }
    }
    target[target_offset + target_at(p, e, offset)] = values[values_offset + value_at(p, e)];
}
