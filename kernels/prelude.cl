// The start of every program.

// NumPy rounds a product before it adds to it. A kernel that wants otherwise calls fma().
#pragma OPENCL FP_CONTRACT OFF

// Marks a function off the hot path, whose inlined copies would be most of the time of a build.
#ifdef CLARRAY_POCL
#define SELDOM __attribute__((noinline))
#else
#define SELDOM
#endif

// The same for one so long that NVIDIA's compiler, too, would take seconds for a copy in each lane.
#if defined(CLARRAY_POCL) || defined(CLARRAY_NVIDIA)
#define BULKY __attribute__((noinline))
#else
#define BULKY
#endif

typedef float2 cfloat;
#ifdef CLARRAY_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double2 cdouble;
typedef double widest;
#else
typedef float widest;
#endif
