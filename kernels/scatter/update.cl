// What becomes of an element of type T when a value of type V reaches it. With no OPERANDS the
// value replaces it; otherwise `operate` computes in its own types.

static inline T updated(T old, V value) {
#if OPERANDS == 0
    return value;
#elif OPERANDS == 1
    return to_target(operate(from_target(old)));
#else
    return to_target(operate(from_target(old), value));
#endif
}
