// Connected components, by a union-find whose root is always a component's first element.
//
// The mask is padded and flat, so a neighbour is just an offset. A work-item takes a `span` of it,
// mostly in words of eight elements. If `runs` is set, an element is connected to the one before.

// An element starts out linked to the head of its run, or to the end of the previous SEGMENT.
#define SEGMENT 32

#define FOREST_PARAMETERS                                                     \
    global const uchar *restrict mask, long mask_offset, global int *parents, \
    long parents_offset, long size, long span, long runs
#define OWN_SPAN                                        \
    mask += mask_offset;                                \
    parents += parents_offset;                          \
    if (get_global_id(0) * span >= size) return;        \
    const int first = get_global_id(0) * span, end = min(first + span, size);
// Repeats a statement for the index `i` of each element that is set in the word `elements` at `at`.
#define FOR_EACH_SET(elements, at) \
    for (ulong left = (elements), i; i = (at) + first_set(left), left; left &= left - 1)

static inline int first_set(ulong word) {
    return popcount((word - 1) & ~word) / 8;
}

static inline ulong word_at(global const uchar *mask, int i) {
    if (i >= 0) return as_ulong(vload8(0, mask + i));
    return i > -8 ? as_ulong(vload8(0, mask)) << (8 * -i) : 0;
}

static inline ulong heads_at(global const uchar *mask, int i, bool runs) {
    return word_at(mask, i) & ~(runs ? word_at(mask, i - 1) : 0);
}

// Any ancestor will do for a parent, so work-items may race, where memory is known to be COHERENT.
#if COHERENT
#define PARENT(i) (((volatile global int *)parents)[i])
#define SHORTEN(i, ancestor) (PARENT(i) = (ancestor))
#else
#define PARENT(i) atomic_or(parents + (i), 0)
#define SHORTEN(i, ancestor) atomic_min(parents + (i), ancestor)
#endif

// Halves the path on its way.
static inline int root_of(global int *parents, int i) {
    for (int parent = PARENT(i); parent != i;) {
        const int next = PARENT(parent);
        if (next != parent) SHORTEN(i, next);
        i = parent, parent = next;
    }
    return i;
}

static inline void unite(global int *parents, int a, int b) {
    for (;;) {
        a = root_of(parents, a), b = root_of(parents, b);
        const int later = max(a, b);
        if (a == b || atomic_cmpxchg(parents + later, later, min(a, b)) == later) return;
    }
}

kernel void link_runs(FOREST_PARAMETERS) {
    OWN_SPAN
    int head = first;
    if (runs && mask[first])
        while (head > 0 && head >= first - first % SEGMENT && mask[head - 1]) head--;
    for (int i = first; i < end; i++) {
        parents[i] = head;
        head = runs && mask[i] ? head : i + 1;
    }
}

// `offsets` lead to the neighbours in earlier rows.
kernel void unite_neighbours(FOREST_PARAMETERS, global const long *restrict offsets,
                             long offsets_offset, long offset_count) {
    OWN_SPAN
    for (int at = first; at < end; at += 8) {
        const ulong own = word_at(mask, at);
        if (!own) continue;
        const ulong before = runs ? word_at(mask, at - 1) : 0;
        for (int k = 0; k < (int)offset_count; k++) {
            const int offset = offsets[offsets_offset + k];
            // Two runs are united once, where they first meet.
            const ulong have_met = before & word_at(mask, at + offset - 1);
            FOR_EACH_SET(own & word_at(mask, at + offset) & ~have_met, at)
                unite(parents, i, i + offset);
        }
    }
}

// Also links all that can be a parent to its root.
kernel void count_roots(FOREST_PARAMETERS, global long *counts, long counts_offset) {
    OWN_SPAN
    int count = 0;
    for (int at = first; at < end; at += 8) {
        const ulong last_of_span = at + 8 >= end ? word_at(mask, at) & (1UL << 56) : 0;
        FOR_EACH_SET(heads_at(mask, at, runs) | last_of_span, at) {
            const int root = root_of(parents, i);
            if (root == i) count++;
            else SHORTEN(i, root);
        }
    }
    counts[counts_offset + get_global_id(0)] = count;
}

// A root takes its label, negated, in the place of a parent.
kernel void number_roots(FOREST_PARAMETERS, global const long *earlier, long earlier_offset) {
    OWN_SPAN
    earlier += earlier_offset + get_global_id(0);
    int label = earlier[0];
    for (int at = first; at < end && label < earlier[1]; at += 8)
        FOR_EACH_SET(heads_at(mask, at, runs), at)
            if (parents[i] == i) parents[i] = -++label;
}

#include "ndimage/rows.cl"

// Leaves the padding out: the first element that counts is `corner`.
kernel void write_labels(global const uchar *restrict mask, long mask_offset,
                         global const int *restrict parents, long parents_offset,
                         global int *restrict out, long out_offset, const rows_t rows,
                         long corner) {
    const piece_t piece = own_piece(&rows);
    const long start = corner + row_start(&rows, piece.row);
    mask += mask_offset + start;
    parents += parents_offset;
    out += out_offset + piece.row * rows.length;
    int known = INT_MIN, link = 0;  // the last parent met, and where it led
    for (long x = piece.first; x < piece.end; x += SPACING) {
        const int parent = parents[start + x];
        if (mask[x] && parent != known)
            for (link = known = parent; link >= 0;) link = parents[link];
        out[x] = mask[x] ? -link : 0;
    }
}
