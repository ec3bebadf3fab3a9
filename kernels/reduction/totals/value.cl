// A total that is one value, as in a sum or a maximum.

typedef struct {
    $T value;
} $Total;

static inline $Total empty_$name(void) {
    return ($Total){$neutral};
}

static inline $Total merge_$name($Total a, $Total b) {
    return ($Total){operate_$name(a.value, b.value)};
}

static inline $Total append_$name($Total total, $T value, int live) {
#if $WIDTH > 1
    if (live < $WIDTH) value = convert_$I($lanes < (char)live) ? value : $neutral;
#endif
    return merge_$name(total, ($Total){value});
}

static inline $T outcome_$name($Total total) {
    return total.value;
}
