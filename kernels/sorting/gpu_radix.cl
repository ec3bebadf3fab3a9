// One pass of a stable radix sort of long rows, in three launches, so that no group waits for
// another. A row is cut into `chunks` of `chunk_length`, and each chunk belongs to one group of
// DIGITS work-items. With POSITIONS, each element's first position moves with it. A PLACE can
// count the elements of a row, and a uint those of a chunk.

#include "sorting/keys.cl"
#include "sorting/unrolled.cl"

#define GROUP DIGITS
#define TILE (GROUP * ITEMS)
#define TEAM 32
#define TEAMS (GROUP / TEAM)
#define WHOLE_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// On NVIDIA's devices a team is a warp, and need not wait for the rest of the group.
#ifdef CLARRAY_NVIDIA
#define team_barrier() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// The sum of `value` over earlier work-items. `sums` has GROUP + TEAMS entries that nobody reads.
static inline uint sum_of_earlier(uint value, local uint *sums) {
    const uint worker = get_local_id(0), lane = worker % TEAM, team = worker / TEAM;
    uint sum = value;
#ifdef CLARRAY_NVIDIA
    UNROLLED for (uint gap = 1; gap < TEAM; gap *= 2) {
        uint other;
        asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                     : "=r"(other) : "r"(sum), "r"(gap));
        if (lane >= gap) sum += other;
    }
#else
    sums[worker] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = worker - lane; other < worker; other++) sum += sums[other];
#endif
    if (lane == TEAM - 1) sums[GROUP + team] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint other = 0; other < TEAMS - 1; other++)
        sum += other < team ? sums[GROUP + other] : 0;
    return sum - value;
}

// The same for a PLACE. One of 64 bits is summed in two parts, which serve up to 2^48.
static inline PLACE places_of_earlier(PLACE value, local uint *sums) {
    if (sizeof(PLACE) == sizeof(uint)) return sum_of_earlier(value, sums);
    const PLACE high = sum_of_earlier(value >> 16, sums);
    barrier(CLK_LOCAL_MEM_FENCE);
    return (high << 16) + sum_of_earlier(value & 0xFFFF, sums);
}

// counts[row][chunk][digit]
WHOLE_GROUP
kernel void radix_count(global const WORD *source, long source_offset,
                        global PLACE *counts, long counts_offset, long length, long chunks,
                        long chunk_length, long shift, order_t order) {
    local uint tally[DIGITS];
    const uint worker = get_local_id(0), group = get_group_id(0);
    const long start = group % (uint)chunks * chunk_length;
    const uint size = min(chunk_length, length - start), whole = size - size % TILE;
    source += source_offset + group / (uint)chunks * length + start;

    tally[worker] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint tile = 0; tile < whole; tile += TILE) {
        global const WORD *mine = source + tile + worker;
        WORD words[ITEMS];
        UNROLLED for (int i = 0; i < ITEMS; i++) words[i] = mine[i * GROUP];
        UNROLLED for (int i = 0; i < ITEMS; i++)
            atomic_inc(&tally[digit_of(words[i], order, shift)]);
    }
    for (uint i = whole + worker; i < size; i += GROUP)
        atomic_inc(&tally[digit_of(source[i], order, shift)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[counts_offset + (long)group * DIGITS + worker] = tally[worker];
}

// totals[row][chunk][digit] is the sum of the counts up to and including that chunk. A group takes
// GROUP / SLICES digits of one row, and its work-items a slice of the chunks each.
WHOLE_GROUP
kernel void radix_accumulate(global const PLACE *restrict counts, long counts_offset,
                             global PLACE *restrict totals, long totals_offset, long chunks) {
    local PLACE sums[SLICES][GROUP / SLICES];
    const uint slice = get_local_id(0) / (GROUP / SLICES);
    const uint lane = get_local_id(0) % (GROUP / SLICES);
    const long column = get_group_id(0) / SLICES * chunks * DIGITS
                        + get_group_id(0) % SLICES * (GROUP / SLICES) + lane;
    const uint share = (chunks + SLICES - 1) / SLICES;
    const uint first = slice * share, end = min(first + share, (uint)chunks);
    counts += counts_offset + column;
    totals += totals_offset + column;

    PLACE sum = 0;
    #pragma unroll 8
    for (uint chunk = first; chunk < end; chunk++) sum += counts[chunk * DIGITS];
    sums[slice][lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (uint other = 0; other < slice; other++) sum += sums[other][lane];
    #pragma unroll 8
    for (uint chunk = first; chunk < end; chunk++)
        totals[chunk * DIGITS] = sum += counts[chunk * DIGITS];
}

// Loads a work-item's items of a tile, which lie TEAM apart; those from `live` on are `padding`.
// The loads stand behind no condition of their own, or each would wait for the one before.
#define LOAD_ITEMS(items, tile, first, live, padding)                                     \
    if ((live) >= TILE) {                                                                 \
        UNROLLED for (int i = 0; i < ITEMS; i++) items[i] = ((tile) + (first))[i * TEAM]; \
    } else if ((live) > 0) {                                                              \
        UNROLLED for (int i = 0; i < ITEMS; i++) {                                        \
            const PLACE at = (first) + i * TEAM;                                          \
            items[i] = (tile)[min(at, (live) - 1)];                                       \
            items[i] = at < (live) ? items[i] : (padding);                                \
        }                                                                                 \
    }

// Each tile is sorted by the digit in local memory first, so that neighbours write to neighbours.
// Meanwhile the next tile is on its way to the registers that this has freed.
WHOLE_GROUP
kernel void radix_scatter(global const WORD *restrict source, long source_offset,
                          global WORD *restrict target, long target_offset,
                          global const PLACE *restrict old_positions, long old_offset,
                          global PLACE *restrict new_positions, long new_offset,
                          global const PLACE *totals, long totals_offset, long length, long chunks,
                          long chunk_length, long shift, order_t order) {
    local union {
        uint peers[TEAMS][DIGITS];  // a bit for each lane whose current item has the digit
        WORD words[TILE];
#if POSITIONS
        PLACE positions[TILE];
#endif
    } shared;
    local uint counters[TEAMS][DIGITS], sums[GROUP + TEAMS];
    local PLACE slot_to_target[DIGITS];
    const uint worker = get_local_id(0), lane = worker % TEAM, team = worker / TEAM;
    const uint chunk = (uint)get_group_id(0) % (uint)chunks;
    const long row = (uint)get_group_id(0) / (uint)chunks;
    const PLACE start = chunk * chunk_length, end = min(start + chunk_length, length);
    const uint mine = team * TEAM * ITEMS + lane;
    source += source_offset + row * length;
    target += target_offset + row * length;
    old_positions += old_offset + row * length;
    new_positions += new_offset + row * length;
    totals += totals_offset + row * chunks * DIGITS + worker;

    // Where the next element goes whose digit is this work-item's number.
    PLACE next = places_of_earlier(totals[(chunks - 1) * DIGITS], sums);
    if (chunk) next += totals[(chunk - 1) * DIGITS];

    const WORD padding = last_word(order);
    WORD words[ITEMS];
    LOAD_ITEMS(words, source + start, mine, end - start, padding)
    for (PLACE tile = start; tile < end; tile += TILE) {
        const PLACE next_tile = min(tile + TILE, end);
        const int live_slots = next_tile - tile - worker;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int digit = 0; digit < DIGITS; digit += TEAM)
            counters[team][digit + lane] = shared.peers[team][digit + lane] = 0;
        team_barrier();

        // An item's rank among those of its team with the same digit, and that digit.
        uint slots[ITEMS];
        UNROLLED for (int i = 0; i < ITEMS; i++) {
            const uint digit = digit_of(words[i], order, shift);
            atomic_or(&shared.peers[team][digit], 1u << lane);
            team_barrier();
            const uint peers = shared.peers[team][digit];
            const uint rank = counters[team][digit] + popcount(peers & ((1u << lane) - 1));
            team_barrier();
            if (peers >> lane == 1) {
                counters[team][digit] = rank + 1;
                shared.peers[team][digit] = 0;
            }
            team_barrier();
            slots[i] = rank * DIGITS + digit;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // The counters become the first slot of each team's items with each digit.
        uint total = 0;
        UNROLLED for (int other = 0; other < TEAMS; other++) total += counters[other][worker];
        uint first = sum_of_earlier(total, sums);
        slot_to_target[worker] = next - first;
        next += total;
        UNROLLED for (int other = 0; other < TEAMS; other++) {
            const uint size = counters[other][worker];
            counters[other][worker] = first;
            first += size;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLLED for (int i = 0; i < ITEMS; i++) {
            slots[i] = counters[team][slots[i] % DIGITS] + slots[i] / DIGITS;
            shared.words[slots[i]] = words[i];
        }
#if POSITIONS
        PLACE positions[ITEMS];
        if (shift) {
            LOAD_ITEMS(positions, old_positions + tile, mine, end - tile, 0)
        } else {
            UNROLLED for (int i = 0; i < ITEMS; i++) positions[i] = tile + mine + i * TEAM;
        }
#else
        LOAD_ITEMS(words, source + next_tile, mine, end - next_tile, padding)
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        PLACE targets[ITEMS];
        UNROLLED for (int i = 0; i < ITEMS; i++) {
            const WORD word = shared.words[i * GROUP + worker];
            targets[i] = slot_to_target[digit_of(word, order, shift)] + worker + i * GROUP;
            if (i * GROUP < live_slots) target[targets[i]] = word;
        }

#if POSITIONS
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int i = 0; i < ITEMS; i++) shared.positions[slots[i]] = positions[i];
        LOAD_ITEMS(words, source + next_tile, mine, end - next_tile, padding)
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int i = 0; i < ITEMS; i++) {
            const PLACE position = shared.positions[i * GROUP + worker];
            if (i * GROUP < live_slots) new_positions[targets[i]] = position;
        }
#endif
    }
}
