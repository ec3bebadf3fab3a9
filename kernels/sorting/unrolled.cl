// For loops over a work-item's items, which must be unrolled to keep them in a GPU's registers.
// PoCL would take seconds to compile the result.
#ifdef CLARRAY_POCL
#define UNROLLED _Pragma("nounroll")
#else
#define UNROLLED _Pragma("unroll")
#endif
