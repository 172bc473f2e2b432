/* Word-sized integers: the platform's guarantees, and a few helpers. */
#ifndef ND_BASE_INTEGERS_H
#define ND_BASE_INTEGERS_H

#include "ndice.h"

/* So every uint64_t and int64_t is within the range of GMP's _ui and _si calls. */
_Static_assert(sizeof(unsigned long) == 8 && GMP_NUMB_BITS == 64, "needs 64-bit longs and limbs");

/* Holds any sum or product of two outcomes, so a range is checked after the arithmetic. */
__extension__ typedef __int128 nd_int128;
__extension__ typedef unsigned __int128 nd_uint128;

#define ND_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ND_MAX(a, b) ((a) > (b) ? (a) : (b))
#define ND_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static inline bool nd_is_outcome(nd_int128 value)
{
    return value >= -NDICE_MAX_OUTCOME && value <= NDICE_MAX_OUTCOME;
}

/* high - low for low <= high. Two outcomes can be 2^63 apart, which int64_t does not hold. */
static inline uint64_t nd_distance(int64_t low, int64_t high)
{
    return (uint64_t)high - (uint64_t)low;
}

static inline uint64_t nd_gcd(uint64_t a, uint64_t b)
{
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The greatest common divisor of a stride and the distance between two outcomes in either order. */
static inline uint64_t nd_common_stride(uint64_t stride, int64_t one, int64_t other)
{
    return nd_gcd(stride, nd_distance(ND_MIN(one, other), ND_MAX(one, other)));
}

/* Whether a JSON reader's doubles keep the integer. Any other is written as a string. */
static inline bool nd_json_holds(int64_t value)
{
    return value >= -(INT64_C(1) << 53) && value <= INT64_C(1) << 53;
}

static inline nd_int128 nd_floor_divide(nd_int128 a, nd_int128 b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* What nd_floor_divide leaves, which is 0 or has the sign of b. */
static inline nd_int128 nd_floor_modulo(nd_int128 a, nd_int128 b)
{
    const nd_int128 rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Orders two values for qsort. */
#define ND_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int64_t nd_bit_length(const mpz_t value)
{
    return (int64_t)mpz_sizeinbase(value, 2);
}

#endif
