// The builtins that programs use, in place of PoCL 3.0's standard header.
//
// Parsing that header takes 200 ms of every build, and PoCL never inlines a builtin, so that even
// min() and vload8() are calls. Here the cheap ones are defined and the others declared.
//
// Each line is used if the program names it: once for every type of the kinds in its heading, and
// every width that the program has. $F is the suffix of clang's builtin for the type, and $SPACE is
// each address space.
//
// On AMD Zen 4, PoCL compiles programs for AVX2 and links them to its builtins for AVX-512, which
// pass vectors of over 32 bytes in another way. There such a call becomes two, one for each half of
// $H lanes. Where that takes a body of its own, it follows in a comment, with parameters a, b and c.

// [once]
uint get_work_dim(void);
size_t get_global_id(uint);
size_t get_local_id(uint);
size_t get_group_id(uint);
size_t get_global_size(uint);
size_t get_local_size(uint);
size_t get_num_groups(uint);
void __attribute__((convergent)) barrier(cl_mem_fence_flags);

// [integer real]
$T min($T a, $T b) { return b < a ? b : a; }
$T max($T a, $T b) { return a < b ? b : a; }
$T clamp($T a, $T low, $T high) { return high < a ? high : low <= a ? a : low; }

// [integer]
$U abs($T a) { return a < ($T)0 ? ($U)-as_$U(a) : as_$U(a); }
$T mul_hi($T, $T);
$T rotate($T, $T);
$T popcount($T);
$T clz($T);
$S atomic_inc(volatile $SPACE $S *);
$S atomic_add(volatile $SPACE $S *, $S);
$S atomic_or(volatile $SPACE $S *, $S);
$S atomic_min(volatile $SPACE $S *, $S);
$S atomic_max(volatile $SPACE $S *, $S);
$S atomic_cmpxchg(volatile $SPACE $S *, $S, $S);

// [signed]
int any($T);
    // return any(a.lo) | any(a.hi);

// [real]
$MASK isnan($T a) { return a != a; }
$MASK isinf($T a) { return a == INFINITY || a == -INFINITY; }
$MASK isfinite($T a) { return a - a == 0; }
$MASK signbit($T a) { return as_$I(a) < 0; }
$T fabs($T a) { return as_$T(as_$I(a) & ~as_$I(($T)-0.0f)); }
$T copysign($T a, $T b) { return as_$T(as_$I(a) ^ ((as_$I(a) ^ as_$I(b)) & as_$I(($T)-0.0f))); }
$T fmax($T a, $T b) { return a < b || a != a ? b : a; }
$T fmin($T a, $T b) { return b < a || a != a ? b : a; }
$T sqrt($T a) { $EACH_LANE $A = __builtin_sqrt$F($A); return a; }
$T floor($T a) { $EACH_LANE $A = __builtin_floor$F($A); return a; }
$T ceil($T a) { $EACH_LANE $A = __builtin_ceil$F($A); return a; }
$T trunc($T a) { $EACH_LANE $A = __builtin_trunc$F($A); return a; }
$T rint($T a) { $EACH_LANE $A = __builtin_rint$F($A); return a; }
$T fma($T a, $T b, $T c) { $EACH_LANE $A = __builtin_fma$F($A, $B, $C); return a; }
int$N ilogb($T);
$T ldexp($T, int$N);
$T rsqrt($T);
$T cbrt($T);
$T exp($T);
$T exp2($T);
$T expm1($T);
$T log($T);
$T log2($T);
$T log10($T);
$T log1p($T);
$T sin($T);
$T cos($T);
$T tan($T);
$T sinpi($T);
$T cospi($T);
$T asin($T);
$T acos($T);
$T atan($T);
$T sinh($T);
$T cosh($T);
$T tanh($T);
$T asinh($T);
$T acosh($T);
$T atanh($T);
$T erf($T);
$T erfc($T);
$T tgamma($T);
$T lgamma($T);
$T pow($T, $T);
$T fmod($T, $T);
$T hypot($T, $T);
$T atan2($T, $T);
$T nextafter($T, $T);

// [sized: $N and $TARGET come from the name]
$TARGET$N convert_$TARGET$N($T a) { return $CONVERT; }
$T vload$N(size_t i, const $SPACE $S *p) { $UNALIGNED return ((const $SPACE unaligned *)p)[i]; }
void vstore$N($T a, size_t i, $SPACE $S *p) { $UNALIGNED (($SPACE unaligned *)p)[i] = a; }
float$N vload_half$N(size_t, const $SPACE half *);
    // return (float$N)(vload_half$H(2 * a, b), vload_half$H(2 * a + 1, b));
void vstore_half$N(float$N, size_t, $SPACE half *);
    // vstore_half$H(a.lo, 2 * b, c); vstore_half$H(a.hi, 2 * b + 1, c);
void vstore_half$N(double$N, size_t, $SPACE half *);
    // vstore_half$H(a.lo, 2 * b, c); vstore_half$H(a.hi, 2 * b + 1, c);
