// llvmpipe gives all the loops of a work-item 65,535 turns between them, and then ends each after
// one. So a last loop of two turns, on every way out of a kernel, tells whether any was cut short.
typedef struct {
    int turns, was_cut_short;
} loop_alarm_t;

static inline void try_one_more_loop(volatile global loop_alarm_t *alarm) {
    int turns = 0;
    while (turns < alarm->turns) turns++;
    if (turns < alarm->turns) alarm->was_cut_short = 1;
}

