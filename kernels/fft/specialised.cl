// A pass over lines of one LENGTH, the product of RADIX_0 to RADIX_4 (1 where there are fewer).
//
// A work-group takes LINES lines, with a TEAM of work-items for each. Butterflies are computed in
// registers: the first stage reads global memory, the last writes it, and local memory only carries
// values from one stage to the next. Neighbouring work-items take neighbouring lines where
// LOAD_ACROSS or STORE_ACROSS says that those are the neighbours in memory.

#include "fft/butterflies.cl"
#include "fft/lines.cl"

// The gaps and the odd pitch spread strided accesses over the banks.
#define PADDED(i) ((i) + (i) / 16)
#define PITCH (PADDED(LENGTH) | 1)
#define PASTE(a, b) a##b
#define BUTTERFLY(radix) PASTE(butterfly, radix)

kernel __attribute__((reqd_work_group_size(LINES * TEAM, 1, 1)))
void fft_specialised(PASS_PARAMETERS) {
#if RADIX_1 > 1
    local T exchange[LINES * PITCH];
#endif
    const uint item = get_local_id(0), first_line = get_group_id(0) * LINES;

#define RADIX RADIX_0
#define SPAN 1
#include "fft/stage.cl"
#define RADIX RADIX_1
#define SPAN RADIX_0
#include "fft/stage.cl"
#define RADIX RADIX_2
#define SPAN (RADIX_0 * RADIX_1)
#include "fft/stage.cl"
#define RADIX RADIX_3
#define SPAN (RADIX_0 * RADIX_1 * RADIX_2)
#include "fft/stage.cl"
#define RADIX RADIX_4
#define SPAN (RADIX_0 * RADIX_1 * RADIX_2 * RADIX_3)
#include "fft/stage.cl"
}
