// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random bits as a function of a counter.

#include "random/share.cl"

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
