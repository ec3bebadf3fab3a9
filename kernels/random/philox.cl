// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random bits as a function of a counter.

#include "random/bits.cl"

// Each work-group takes a `run` of the `count` draws.
typedef struct {
    long count, run;
} Share;

// The loop counts in 32 bits, since these kernels are bound by integer arithmetic.
#define RUN_START ((long)get_group_id(0) * share.run)
#define DRAW (RUN_START + nth)
#define FOR_EACH_DRAW \
    for (uint nth = get_local_id(0), end = min(share.count - RUN_START, share.run); nth < end; \
         nth += GROUP)

// A distribution's parameter: one value, or a dense array with one for each draw.
#define PARAMETER(type, name) \
    global const type *name, long name##_offset, long name##_varies, type name##_value
#define VALUE(name) (name##_varies ? name[name##_offset + DRAW] : name##_value)

// The bits of one draw. They depend on the key and the draw's index, and not on the schedule.
typedef struct {
    uint4 counter;
    uint2 key;
} Stream;

// Of the 96 bits of `key`, 32 go into the counter.
INLINE Stream stream_of(uint4 key, long index) {
    const Stream stream = {(uint4)((uint)index, (uint)(index >> 32), 0, key.z), key.xy};
    return stream;
}

INLINE uint4 next_bits(Stream *stream) {
    uint a = stream->counter.x, b = stream->counter.y, c = stream->counter.z, d = stream->counter.w;
    stream->counter.z++;
    #pragma unroll
    for (uint k = 0; k < 10; k++) {
        const ulong first = (ulong)a * 0xD2511F53u, second = (ulong)c * 0xCD9E8D57u;
        a = (uint)(second >> 32) ^ b ^ (stream->key.x + k * 0x9E3779B9u);
        b = second;
        c = (uint)(first >> 32) ^ d ^ (stream->key.y + k * 0xBB67AE85u);
        d = first;
    }
    return (uint4)(a, b, c, d);
}

INLINE ulong joined(uint2 halves) {
    return (ulong)halves.y << 32 | halves.x;
}
