/* The vector kernel: a lane holds one limb, as two digits of base B in doubles.
 *
 * Long division is a chain, since each limb needs the remainder from above. But those remainders
 * obey r[i] = e[i] + B^2 r[i+1] modulo d, where e[i] is limb i's own residue. Unrolled LANES times,
 * that gives a whole vector of them at once, and every limb then divides by itself.
 *
 * Every value is an integer below 2^53, so the arithmetic is exact. A quotient is estimated through
 * 1/d, and its remainder, of either sign, is then found exactly. Wide multipliers and wide divisors
 * each take a few more steps to stay below that. docs/algorithms.md has the bounds.
 */
#include "number/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "number/lanes.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    /* Limbs worked at a time, so that the passes over them stay in the first-level cache. */
    TILE = 256,
    /* Limbs whose wide columns are summed together: the padding of a number allows no more. */
    BLOCK = 8,
    BLOCK_VECTORS = BLOCK / LANES
};

/* Added to an integer below 2^51 in magnitude, this puts it in a double's low bits. */
static const double INTEGER_SHIFT = 0x1.8p52;

typedef uint64_t unsigned_words __attribute__((vector_size(sizeof(words))));

static double digit_base(nd_radix radix)
{
    return radix == ND_BINARY ? 0x1p32 : (double)ND_DECIMAL_DIGIT_BASE;
}

/* The sum of the multipliers of one sign, whichever is greater in magnitude. */
static double greater_side(const nd_combination *combination)
{
    int64_t sides[2] = {0, 0};
    for (size_t i = 0; i < combination->term_count; i++) {
        const int64_t multiplier = combination->terms[i].multiplier;
        sides[0] += ND_MAX(multiplier, 0);
        sides[1] -= ND_MIN(multiplier, 0);
    }
    return (double)ND_MAX(sides[0], sides[1]);
}

static bool accepts(const nd_combination *combination)
{
    return greater_side(combination) < 0x1p31 && combination->divisor < UINT64_C(1) << 34;
}

static bool has_wide_columns(const nd_combination *combination)
{
    const double column = greater_side(combination) * digit_base(combination->radix);
    return column >= 0x1p51 || column >= 0x1p47 * (double)combination->divisor;
}

static bool has_wide_divisor(const nd_combination *combination)
{
    return (double)combination->divisor * digit_base(combination->radix) >= 0x1p51;
}

static inline reals all(double value)
{
    return SIMD(set1_pd)(value);
}

static inline reals load(const double *from)
{
    return SIMD(loadu_pd)(from);
}

static inline void store(double *to, reals value)
{
    memcpy(to, &value, sizeof value);
}

typedef struct {
    reals value;
    reals inverse;
} lane_divisor;

static inline lane_divisor divisor_of(double value)
{
    return (lane_divisor){all(value), all(1 / value)};
}

/* The nearest quotient, or one beside it: the remainder's magnitude is below 0.7 d. */
static inline reals near_quotient(reals x, lane_divisor d)
{
    return ROUND(x * d.inverse, _MM_FROUND_TO_NEAREST_INT);
}

static inline reals residue(reals x, lane_divisor d)
{
    return SIMD(fnmadd_pd)(near_quotient(x, d), d.value, x);
}

/* a b modulo d. The product is rounded, and its rounding error is added back. */
static inline reals product_residue(reals a, reals b, lane_divisor d)
{
    const reals rounded = a * b;
    return residue(rounded, d) + SIMD(fmsub_pd)(a, b, rounded);
}

/* Returns floor(x / d), and leaves the remainder in x. The half keeps clear of rounding error. */
static inline reals take_floor(reals *x, lane_divisor d)
{
    const reals quotient =
        ROUND(SIMD(fmadd_pd)(*x, d.inverse, d.inverse * all(0.5)), _MM_FROUND_TO_NEG_INF);
    *x = SIMD(fnmadd_pd)(quotient, d.value, *x);
    return quotient;
}

typedef struct {
    reals low;
    reals high;
} digit_pair;

typedef struct {
    const nd_term *terms;
    size_t term_count;
    bool is_decimal;
    words start; /* of each column's sum */
    lane_divisor base;
    lane_divisor divisor;
} operands;

/* The multiply is signed, so each digit goes in less 2^31 and the start makes up for it. */
static inline operands operands_of(const nd_combination *combination)
{
    int64_t multipliers = 0;
    for (size_t i = 0; i < combination->term_count; i++)
        multipliers += combination->terms[i].multiplier;
    return (operands){combination->terms,
                      combination->term_count,
                      combination->radix == ND_DECIMAL,
                      (words)all(INTEGER_SHIFT) + ALL_WORDS(multipliers * (INT64_C(1) << 31)),
                      divisor_of(digit_base(combination->radix)),
                      divisor_of((double)combination->divisor)};
}

/* The sums of multiplier * digit, with no carries. */
static inline digit_pair columns_at(const operands *in, size_t limb)
{
    words low = in->start;
    words high = in->start;
    for (size_t i = 0; i < in->term_count; i++) {
        words digits;
        memcpy(&digits, in->terms[i].number->limbs + limb, sizeof digits);
        digits ^= SIMD(set1_epi32)(INT32_MIN);
        const words multiplier = ALL_WORDS(in->terms[i].multiplier);
        low += SIMD(mul_epi32)(digits, multiplier);
        high += SIMD(mul_epi32)(SIMD(srli_epi64)(digits, 32), multiplier);
    }
    return (digit_pair){(reals)low - all(INTEGER_SHIFT), (reals)high - all(INTEGER_SHIFT)};
}

/* Returns the carry of a column that is held plus 2^63, and leaves the rest, below 2^33. */
static inline reals split_column(reals *rest, words column, const operands *in)
{
    const words shift = (words)all(INTEGER_SHIFT);
    const reals upper = (reals)(SIMD(srli_epi64)(column, 32) | shift) - all(INTEGER_SHIFT + 0x1p31);
    *rest = (reals)((column & ALL_WORDS(UINT32_MAX)) | shift) - all(INTEGER_SHIFT);
    if (!in->is_decimal)
        return upper;
    const reals carry = near_quotient(upper * all(0x1p32), in->base);
    *rest += SIMD(fnmadd_pd)(carry, in->base.value, upper * all(0x1p32));
    return carry;
}

/* A block of columns too wide for doubles. They are summed as words, and then carried once. Carries
 * come in and go out in the top lane. */
INLINE reals wide_columns_at(digit_pair *out, const operands *in, size_t limb, reals carry_in)
{
    unsigned_words low[BLOCK_VECTORS];
    unsigned_words high[BLOCK_VECTORS];
    for (size_t v = 0; v < BLOCK_VECTORS; v++)
        low[v] = high[v] = (unsigned_words)ALL_WORDS(INT64_MIN);
    for (size_t i = 0; i < in->term_count; i++) {
        const mp_limb_t *limbs = in->terms[i].number->limbs + limb;
        const words magnitude = ALL_WORDS(labs(in->terms[i].multiplier));
        const bool negative = in->terms[i].multiplier < 0;
        unsigned_words products[2][BLOCK_VECTORS];
        for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            words digits;
            memcpy(&digits, limbs + v * LANES, sizeof digits);
            products[0][v] = (unsigned_words)SIMD(mul_epu32)(digits, magnitude);
            products[1][v] =
                (unsigned_words)SIMD(mul_epu32)(SIMD(srli_epi64)(digits, 32), magnitude);
        }
        for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            low[v] = negative ? low[v] - products[0][v] : low[v] + products[0][v];
            high[v] = negative ? high[v] - products[1][v] : high[v] + products[1][v];
        }
    }
    for (size_t v = 0; v < BLOCK_VECTORS; v++) {
        digit_pair rest;
        const reals between = split_column(&rest.low, (words)low[v], in);
        const reals carries = split_column(&rest.high, (words)high[v], in);
        out[v] = (digit_pair){rest.low + shift_up(carries, carry_in), rest.high + between};
        carry_in = carries;
    }
    return carry_in;
}

/* Brings the digits into 0..B-1 and stores them. Carries come in and go out in the top lane. A
 * second round is rare: it takes a carry that meets a digit at the edge of its range. */
static inline reals store_limbs(mp_limb_t *out, digit_pair digits, reals carry_in,
                                lane_divisor base)
{
    reals carry_out = all(0);
    do {
        digits.high += take_floor(&digits.low, base);
        const reals carries = take_floor(&digits.high, base);
        digits.low += shift_up(carries, carry_in);
        carry_out += carries;
        carry_in = all(0);
    } while (__builtin_expect(any_outside(digits.low, base.value), 0));
    const words limbs = ((words)(digits.low + all(INTEGER_SHIFT)) & ALL_WORDS(UINT32_MAX)) |
                        SIMD(slli_epi64)((words)(digits.high + all(INTEGER_SHIFT)), 32);
    memcpy(out, &limbs, sizeof limbs);
    return carry_out;
}

/* One tile. Its residues run LANES limbs into the tile above. */
typedef struct {
    reals powers[LANES + 1]; /* B^(2t) modulo d */
    reals remainders;        /* of the lowest vector so far */
    digit_pair columns[TILE / LANES];
    _Alignas(reals) double residues[TILE + LANES];
} tile_state;

/* Which of the extra steps a division takes. Each case is compiled by itself. */
typedef struct {
    bool columns;
    bool divisor;
} widths;

INLINE reals multiply_residues(reals a, reals b, lane_divisor d, widths wide)
{
    return wide.divisor ? product_residue(a, b, d) : residue(a * b, d);
}

/* Returns a near quotient of r B + column, for a residue r, and leaves the remainder in r. */
INLINE reals bring_down(reals *r, reals column, const operands *in, widths wide)
{
    const reals dividend = SIMD(fmadd_pd)(*r, in->base.value, column);
    const reals quotient = near_quotient(dividend, in->divisor);
    if (wide.divisor)
        *r = SIMD(fnmadd_pd)(quotient, in->divisor.value, *r * in->base.value) + column;
    else
        *r = SIMD(fnmadd_pd)(quotient, in->divisor.value, dividend);
    return quotient;
}

INLINE void start_division(tile_state *tile, const operands *in, widths wide)
{
    const reals base = residue(in->base.value, in->divisor);
    tile->powers[1] = multiply_residues(base, base, in->divisor, wide);
#pragma GCC unroll 8
    for (int t = 2; t <= LANES; t++)
        tile->powers[t] =
            multiply_residues(tile->powers[t / 2], tile->powers[t - t / 2], in->divisor, wide);
    tile->remainders = all(0);
    store(tile->residues, all(0));
}

INLINE void find_residues(tile_state *tile, const operands *in, size_t first, size_t length,
                          widths wide)
{
    store(tile->residues + length, load(tile->residues));
    if (wide.columns) {
        reals carry =
            first > 0 ? wide_columns_at(tile->columns, in, first - BLOCK, all(0)) : all(0);
        for (size_t i = 0; i < length; i += BLOCK)
            carry = wide_columns_at(tile->columns + i / LANES, in, first + i, carry);
    }
    for (size_t i = length; i > 0;) {
        i -= LANES;
        const digit_pair columns =
            wide.columns ? tile->columns[i / LANES] : columns_at(in, first + i);
        if (!wide.columns)
            tile->columns[i / LANES] = columns;
        reals rest = residue(columns.high, in->divisor);
        bring_down(&rest, columns.low, in, wide);
        store(tile->residues + i, rest);
    }
}

/* The remainders of limbs i.., from those a vector above. This is the only chain, so the window is
 * summed in two halves and the quotient is estimated beside the dividend. */
static inline reals next_remainders(const tile_state *tile, size_t i, reals above, lane_divisor d)
{
    reals halves[2] = {load(tile->residues + i), load(tile->residues + i + 1) * tile->powers[1]};
#pragma GCC unroll 8
    for (size_t t = 2; t < LANES; t++)
        halves[t % 2] =
            SIMD(fmadd_pd)(load(tile->residues + i + t), tile->powers[t], halves[t % 2]);
    const reals window = halves[0] + halves[1];
    const reals quotient =
        ROUND(SIMD(fmadd_pd)(above, tile->powers[LANES] * d.inverse, window * d.inverse),
              _MM_FROUND_TO_NEAREST_INT);
    return SIMD(fnmadd_pd)(quotient, d.value, SIMD(fmadd_pd)(above, tile->powers[LANES], window));
}

/* The same, where a product of two residues is too long for a double. */
static inline reals next_wide_remainders(const tile_state *tile, size_t i, reals above,
                                         lane_divisor d)
{
    reals window = load(tile->residues + i);
#pragma GCC unroll 8
    for (size_t t = 1; t < LANES; t++)
        window += product_residue(load(tile->residues + i + t), tile->powers[t], d);
    const reals quotient =
        ROUND(SIMD(fmadd_pd)(above, tile->powers[LANES] * d.inverse, window * d.inverse),
              _MM_FROUND_TO_NEAREST_INT);
    const reals rounded = above * tile->powers[LANES];
    return SIMD(fnmadd_pd)(quotient, d.value, rounded) +
           (SIMD(fmsub_pd)(above, tile->powers[LANES], rounded) + window);
}

/* If `dividing`, it replaces the columns by their quotients, still with no carries. */
INLINE void find_remainders(tile_state *tile, const operands *in, size_t length, bool dividing,
                            widths wide)
{
    reals above = tile->remainders;
    for (size_t i = length; i > 0;) {
        i -= LANES;
        const reals rest = wide.divisor ? next_wide_remainders(tile, i, above, in->divisor)
                                        : next_remainders(tile, i, above, in->divisor);
        if (dividing) {
            digit_pair *digits = &tile->columns[i / LANES];
            reals between = shift_down(rest, above);
            digits->high = bring_down(&between, digits->high, in, wide);
            digits->low = bring_down(&between, digits->low - rest, in, wide);
        }
        above = rest;
    }
    tile->remainders = above;
}

/* Returns the carry out of the tile. */
static inline double store_tile(mp_limb_t *out, const tile_state *tile, const operands *in,
                                size_t length)
{
    reals carry = all(0);
    for (size_t i = 0; i < length; i += LANES)
        carry = store_limbs(out + i, tile->columns[i / LANES], carry, in->base);
    return carry[LANES - 1];
}

/* Adds a carry to the limbs first..end-1, which are already stored. */
static void carry_into(mp_limb_t *limbs, size_t first, size_t end, int64_t carry, int64_t base)
{
    for (size_t i = first; i < end && carry != 0; i++) {
        uint64_t limb = 0;
        for (int shift = 0; shift < 64; shift += 32) {
            const int64_t digit = (int64_t)(limbs[i] >> shift & UINT32_MAX) + carry;
            carry = digit >= 0 && digit < base ? 0 : (int64_t)nd_floor_divide(digit, base);
            limb |= (uint64_t)(digit - carry * base) << shift;
        }
        limbs[i] = limb;
    }
}

/* Returns the remainder, of either sign. With a NULL `out` it finds only that. */
INLINE double long_division(mp_limb_t *out, const nd_combination *combination, widths wide)
{
    const operands in = operands_of(combination);
    const size_t grain = wide.columns ? BLOCK : LANES;
    const size_t size = (combination->size + grain - 1) / grain * grain;
    tile_state tile;
    start_division(&tile, &in, wide);
    for (size_t end = size, tiles = (size + TILE - 1) / TILE; tiles > 0; tiles--) {
        const size_t length = (end / grain + tiles - 1) / tiles * grain;
        find_residues(&tile, &in, end - length, length, wide);
        find_remainders(&tile, &in, length, out != NULL, wide);
        if (out)
            carry_into(out, end, size, (int64_t)store_tile(out + end - length, &tile, &in, length),
                       (int64_t)in.base.value[0]);
        end -= length;
    }
    return tile.remainders[0];
}

static void add_up(mp_limb_t *out, const nd_combination *combination, bool wide_columns)
{
    const operands in = operands_of(combination);
    reals carry = all(0);
    reals column_carry = all(0);
    for (size_t i = 0; !wide_columns && i < combination->size; i += LANES)
        carry = store_limbs(out + i, columns_at(&in, i), carry, in.base);
    for (size_t i = 0; wide_columns && i < combination->size; i += BLOCK) {
        digit_pair columns[BLOCK_VECTORS];
        column_carry = wide_columns_at(columns, &in, i, column_carry);
        for (size_t v = 0; v < BLOCK_VECTORS; v++)
            carry = store_limbs(out + i + v * LANES, columns[v], carry, in.base);
    }
}

static void quotient(mp_limb_t *out, const nd_combination *combination)
{
    const bool wide_columns = has_wide_columns(combination);
    if (combination->divisor == 1)
        add_up(out, combination, wide_columns);
    else if (has_wide_divisor(combination))
        long_division(out, combination, (widths){.columns = true, .divisor = true});
    else if (wide_columns)
        long_division(out, combination, (widths){.columns = true});
    else
        long_division(out, combination, (widths){0});
}

static uint64_t remainder_of(const nd_combination *combination)
{
    const int64_t rest = (int64_t)(has_wide_divisor(combination)
                                       ? long_division(NULL, combination, (widths){.divisor = true})
                                       : long_division(NULL, combination, (widths){0}));
    return (uint64_t)(rest < 0 ? rest + (int64_t)combination->divisor : rest);
}

/* As in the portable kernel, a lane's 8 figures split into fields of 4, 2 and 1. */
static inline words figures_of(words digits)
{
    const words upper = SIMD(srli_epi64)(SIMD(mul_epu32)(digits, ALL_WORDS(109951163)), 40);
    const words fours =
        upper | SIMD(slli_epi64)(digits - SIMD(mul_epu32)(upper, ALL_WORDS(10000)), 32);
    const words hundreds = SIMD(srli_epi16)(SIMD(mulhi_epu16)(fours, SIMD(set1_epi16)(5243)), 3);
    const words twos =
        hundreds | SIMD(slli_epi32)(fours - SIMD(mullo_epi16)(hundreds, SIMD(set1_epi16)(100)), 16);
    const words tens = SIMD(mulhi_epu16)(twos, SIMD(set1_epi16)(6554));
    return tens | SIMD(slli_epi16)(twos - SIMD(mullo_epi16)(tens, SIMD(set1_epi16)(10)), 8) |
           SIMD(set1_epi8)('0');
}

static void write_figures(char *text, const mp_limb_t *limbs, size_t size)
{
    for (; size >= LANES / 2; text += sizeof(words)) {
        size -= LANES / 2;
        const words figures = figures_of(load_digits_reversed(limbs + size));
        memcpy(text, &figures, sizeof figures);
    }
    nd_portable_kernel.write_figures(text, limbs, size);
}

const nd_kernel VECTOR_KERNEL = {KERNEL_NAME,   accepts,         quotient,          remainder_of,
                                 write_figures, &nd_avx2_planes, &nd_avx2_transform};
