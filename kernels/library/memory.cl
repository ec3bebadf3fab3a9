// Loads and stores of vectors whose lanes lie `stride` elements apart. Only the first `live`
// lanes exist: a load repeats the last of them, so that the others compute on valid values.

$T load_lanes_$T(global const $S *from, index_t stride, int live) {
    $S lanes[$WIDTH];
    #pragma unroll
    for (int lane = 0; lane < $WIDTH; lane++)
        lanes[lane] = from[(lane < live ? lane : live - 1) * stride];
    return ($T)($LANES_OF_ARRAY);
}

void store_lanes_$T($T value, global $S *to, index_t stride, int live) {
    const $S lanes[$WIDTH] = {$LANES_OF_VALUE};
    #pragma unroll
    for (int lane = 0; lane < $WIDTH; lane++)
        if (lane < live) to[lane * stride] = lanes[lane];
}

SELDOM $T load_end_$T(global const $S *from, index_t stride, int live) {
    return load_lanes_$T(from, stride, live);
}

SELDOM void store_end_$T($T value, global $S *to, index_t stride, int live) {
    store_lanes_$T(value, to, stride, live);
}

// A whole contiguous vector whose alignment is known only now.
$T load_row_$T(global const $S *from) {
#ifndef CLARRAY_POCL
    if ((size_t)from % sizeof($T) == 0) return *(global const $T *)from;
#endif
    return vload$N(0, from);
}
