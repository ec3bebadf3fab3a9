// A total that is an extreme and its first position, as in argmax. `operate` says whether its first
// operand is strictly the better one.

typedef struct {
    $T value;
    $P position;
} $Total;

// This wins only where every element has the neutral value, and then the first is the answer.
static inline $Total empty_$name(void) {
    return ($Total){$neutral, $no_position};
}

// This leaves its arguments alone: Rusticl passes a struct without copying it.
static inline $Total pick_$name(uchar$N b_wins, $Total a, $Total b) {
    return ($Total){convert_$I(b_wins) != ($I)0 ? b.value : a.value,
                    convert_$P(b_wins) != ($P)0 ? b.position : a.position};
}

static inline $Total merge_$name($Total a, $Total b) {
    const $Total earlier = pick_$name(convert_uchar$N(b.position < a.position), a, b);
    const $Total later = pick_$name(convert_uchar$N(b.position < a.position), b, a);
    return pick_$name(operate_$name(later.value, earlier.value), earlier, later);
}

// Lanes that are not live must repeat one that is.
static inline $Total append_$name($Total total, $T value, $P position, int live) {
    const $Total next = {value, position};
    if (!$rising) return merge_$name(total, next);
    return pick_$name(operate_$name(value, total.value), total, next);
}

static inline $P outcome_$name($Total total) {
    return total.position;
}
