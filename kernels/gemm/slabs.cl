// Bringing slabs of a and b, DEPTH terms deep, into local memory. A line is a row of a or a column
// of b. With ASYNC, NVIDIA's cp.async does so in the background; otherwise a slab waits in
// registers from `start_fetch` to `finish_fetch`, and there are two STAGES.

// The group fetches this many lines at a time.
#define LINES (GROUP / DEPTH)
#define LONGER_SIDE (TILE_ROWS > TILE_COLUMNS ? TILE_ROWS : TILE_COLUMNS)

// The terms of one line are spread over the banks, by padding or else by swapping lines about.
#if SWIZZLED
#define PITCH(lines) (lines)
#define swapped(term, line) ((line) ^ ((term) % 4 * 4 + (term) / 4 % 2 * 2))
#else
#define PITCH(lines) ((lines) + 4)
#define swapped(term, line) (line)
#endif
#define place_of(term, line, lines) ((term) * PITCH(lines) + swapped(term, line))

// A work-item's share of an operand: one term of every LINES-th line.
typedef struct {
    global const T *next;
    long line_step, slab_step;
    int term, lines_left, place;
    T waiting[LONGER_SIDE / LINES];
    // If the operand `walks`, `next` stays, and these find the elements in place of the steps.
    bool walks;
    Walk terms;
    uint next_term;
    int line_offsets[LONGER_SIDE / LINES];
} Fetcher;

// Neighbours go along whichever axis is closer in memory. Of a slab's `lines`, `live` exist.
// Returns the work-item's first line.
static inline int share_out(Fetcher *f, long line_stride, long term_stride, int lines, int live) {
    const uint id = get_local_id(0);
    const bool along_terms = abs(term_stride) < abs(line_stride);
    const int line = along_terms ? id / DEPTH : id % LINES;
    f->term = along_terms ? id % DEPTH : id / LINES;
    f->lines_left = live - line;
    f->place = place_of(f->term, line, lines);
    return line;
}

static inline void aim(Fetcher *f, global const T *corner, long line_stride, long term_stride,
                       int lines, int live) {
    const int line = share_out(f, line_stride, term_stride, lines, live);
    f->walks = false;
    f->next = corner + line * line_stride + f->term * term_stride;
    f->line_step = LINES * line_stride;
    f->slab_step = DEPTH * term_stride;
}

static inline void aim_walks(Fetcher *f, global const T *matrix, const Walks walks,
                             uint first_line, uint first_term, int lines, int live) {
    first_line += share_out(f, walks.lines.stride, walks.terms.stride, lines, live);
    f->walks = true;
    f->next = matrix;
    f->line_step = f->slab_step = 0;
    f->terms = walks.terms;
    f->next_term = first_term + f->term;
    #pragma unroll
    for (int i = 0; i < lines / LINES; i++)
        f->line_offsets[i] = offset_along(walks.lines, first_line + i * LINES);
}

// What lies beyond the operand arrives as zero.
static inline void start_fetch(Fetcher *f, local T *slab, int lines, int terms_left) {
    const int lines_left = f->term < terms_left ? f->lines_left : 0;
    global const T *line = f->next;
    if (f->walks) line += offset_along(f->terms, f->next_term), f->next_term += DEPTH;
    #pragma unroll
    for (int i = 0; i < lines / LINES; i++, line += f->line_step) {
        global const T *from = f->walks ? line + f->line_offsets[i] : line;
#if ASYNC
        __asm__ __volatile__(
            "{ .reg .pred beyond; setp.le.s32 beyond, %2, %3;"
            "  cp.async.ca.shared.global [%0], [%1], %4, beyond; }"
            :: "r"((uint)(size_t)(slab + f->place) + i * LINES * (uint)sizeof(T)), "l"(from),
               "r"(lines_left), "r"(i * LINES), "n"((int)sizeof(T)) : "memory");
#else
        f->waiting[i] = i * LINES < lines_left ? *from : (T)0;
#endif
    }
    f->next += f->slab_step;
}

static inline void finish_fetch(const Fetcher *f, local T *slab, int lines) {
#if !ASYNC
    #pragma unroll
    for (int i = 0; i < lines / LINES; i++) slab[f->place + i * LINES] = f->waiting[i];
#endif
}

// The fetches since the last mark form a batch. A wait is for all but the latest batches.
#if ASYNC
#define mark_batch() __asm__ __volatile__("cp.async.commit_group;" ::: "memory")
#define await_all_but(batches) \
    __asm__ __volatile__("cp.async.wait_group %0;" :: "n"(batches) : "memory")
#else
#define mark_batch()
#define await_all_but(batches)
#endif
