// A work-item computes a strip: one channel of one column of a result, for up to ROWS rows. Its
// neighbours take the values next to its own in memory, and what depends on the column alone is
// worked out once.

// Left to itself PoCL keeps these functions apart, and takes twice the time.
#define INLINED static inline __attribute__((always_inline))

typedef struct {
    long image;
    int first_row, end_row, column, channel;
    long at;  // where the strip starts in the result, which is NHWC in C order
} strip;

INLINED strip own_strip(int rows, int columns, int channels) {
    const uint row_length = columns * channels, bands = (rows + ROWS - 1) / ROWS;
    const ulong band = get_global_id(0) / row_length;
    const uint within = get_global_id(0) - band * row_length;
    strip s;
    s.image = band / bands;
    s.first_row = (band - s.image * bands) * ROWS;
    s.end_row = min(s.first_row + ROWS, rows);
    s.column = within / channels;
    s.channel = within - s.column * channels;
    s.at = (s.image * rows + s.first_row) * row_length + within;
    return s;
}
