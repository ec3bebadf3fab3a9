// Elements are handled as WORDs, unsigned integers of their size, so one build serves all real
// dtypes of that size. They are compared by a key, and moved with their bits intact.

#define LAST_KEY ((WORD)~(WORD)0)
#define MAGNITUDE ((WORD)(LAST_KEY >> 1))
#define DIGITS 256

typedef struct {
    ulong last_positive;  // larger words are a sign and a magnitude
    ulong infinity;       // larger magnitudes are NaN
    ulong sign;           // the sign bit, if the dtype has one
    ulong reverse;        // all ones for descending order
} order_t;

static inline bool is_nan(WORD word, order_t order) {
    return (word & MAGNITUDE) > (WORD)order.infinity;
}

// Both zeros have one key. So have all NaNs, which come last in either direction.
static inline WORD key_of(WORD word, order_t order) {
    const WORD key = word > (WORD)order.last_positive ? -word : word ^ (WORD)order.sign;
    return is_nan(word, order) ? LAST_KEY : key ^ (WORD)order.reverse;
}

// An element that has this key in ascending order.
static inline WORD word_of(WORD key, order_t order) {
    const WORD word = key ^ (WORD)order.sign;
    return word > (WORD)order.last_positive ? -key : word;
}

// An element that has the LAST_KEY.
static inline WORD last_word(order_t order) {
    return is_nan(LAST_KEY, order) ? LAST_KEY : ~(WORD)(order.reverse ^ order.sign);
}

static inline uint digit_of(WORD word, order_t order, int shift) {
    return (uint)(key_of(word, order) >> shift) % DIGITS;
}
