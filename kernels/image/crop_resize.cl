// Samples boxes of NHWC images of T on a regular grid, bilinearly or at the NEAREST pixel.

#include "image/strip.cl"

// The nearest pixel is the heavier one of the two that a linear spline has.
#define ORDER 1
typedef float W;
#include "ndimage/spline.cl"

// One axis of a box, in pixels.
typedef struct {
    float first, last, step;
    int samples, extent;
} span;

// Where a sample lies between two pixels.
typedef struct {
    int low, high;
    float weights[2];
    bool inside;
} place;

INLINED span span_of(float from, float to, int samples, int extent) {
    span s = {from * (extent - 1), to * (extent - 1), 0, samples, extent};
    if (samples == 1) s.first = s.last = (s.first + s.last) / 2;
    else s.step = (s.last - s.first) / (samples - 1);
    return s;
}

INLINED place place_of(span s, int sample) {
    // The last sample is the corner itself: rounding must not push it out of the image.
    const float position = sample == s.samples - 1 ? s.last : s.first + sample * s.step;
    place p;
    p.inside = position >= 0 && position <= s.extent - 1;
    p.low = min((int)spline_weights(p.inside ? position : 0, p.weights), s.extent - 1);
    // A pixel without weight is not read, so that its NaN does not spread.
    p.high = min(p.low + (p.weights[1] > 0), s.extent - 1);
    if (NEAREST && p.weights[1] >= 0.5f) p.low = p.high;
    return p;
}

INLINED float between(float low, float high, place p) {
    return low == high ? low : fma(high, p.weights[1], low * p.weights[0]);
}

kernel void crop_resize(global const T_MEMORY *images, long images_offset, long height, long width,
                        long image_stride, long row_stride, long column_stride, long channel_stride,
                        global const float *boxes, long boxes_offset,
                        global const long *box_index, long box_index_offset,
                        global float *out, long out_offset,
                        long count, long rows, long columns, long channels, float outside) {
    const strip s = own_strip(rows, columns, channels);
    if (s.image >= count) return;
    global const float *box = boxes + boxes_offset + 4 * s.image;
    const span down = span_of(box[0], box[2], rows, height);
    const place x = place_of(span_of(box[1], box[3], columns, width), s.column);
    images += images_offset + box_index[box_index_offset + s.image] * image_stride
            + s.channel * channel_stride;
    global const T_MEMORY *left = images + x.low * column_stride;
    global const T_MEMORY *right = images + x.high * column_stride;

    out += out_offset + s.at;
    for (int row = s.first_row; row < s.end_row; row++, out += columns * channels) {
        const place y = place_of(down, row);
        const long top = y.low * row_stride, bottom = y.high * row_stride;
        float value = T_LOAD(left, top);
        if (!NEAREST) {
            const float below = between(T_LOAD(left, bottom), T_LOAD(right, bottom), x);
            value = between(between(value, T_LOAD(right, top), x), below, y);
        }
        *out = x.inside && y.inside ? value : outside;
    }
}
