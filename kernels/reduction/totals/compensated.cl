// A total for a sum that carries its rounding errors along, for want of a wider type.

typedef struct {
    $T value, error;
} $Total;

static inline $Total empty_$name(void) {
    return ($Total){$neutral, $neutral};
}

// Knuth's two-sum, which finds exactly what the addition rounded off.
static inline $Total merge_$name($Total a, $Total b) {
    const $T sum = a.value + b.value, from_b = sum - a.value;
    return ($Total){sum, a.error + (b.error + ((a.value - (sum - from_b)) + (b.value - from_b)))};
}

static inline $Total append_$name($Total total, $T value, int live) {
#if $WIDTH > 1
    if (live < $WIDTH) value = convert_$I($lanes < (char)live) ? value : ($T)0;
#endif
    return merge_$name(total, ($Total){value, $neutral});
}

// Beside an infinite value, the error is NaN.
static inline $T outcome_$name($Total total) {
    return isfinite(total.error) ? total.value + total.error : total.value;
}
