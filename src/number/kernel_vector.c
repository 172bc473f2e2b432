/* The vector kernel: a lane holds one limb, as two digits of base B. It adds the terms up and
 * carries, then divides in place. Decimal carries are dear, so where they can, they come last, and
 * only once.
 *
 * Long division is a chain, since each limb needs the remainder from above. But those remainders
 * obey r[i] = e[i] + B^2 r[i+1] modulo d, where e[i] is limb i's own residue. Unrolled LANES times,
 * that gives a whole vector of them at once, and every limb then divides by itself.
 *
 * Every double is an integer that it holds exactly. A quotient is estimated through 1/d, and its
 * remainder, of either sign, is then found exactly. docs/algorithms.md has the bounds.
 */
#include "number/kernel.h"

#include <string.h>

#include "base/integers.h"
#include "number/lanes.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    /* Limbs worked at a time, so that the passes over them stay in the first-level cache. */
    TILE = 256,
    /* Limbs whose columns are summed together: the padding of a number allows no more. */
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

/* For integers from 0 to 2^51, and the reverse for those of either sign. */
static inline reals to_reals(words x)
{
    return (reals)(x | (words)all(INTEGER_SHIFT)) - all(INTEGER_SHIFT);
}

static inline unsigned_words to_shifted_words(reals x)
{
    return (unsigned_words)(x + all(INTEGER_SHIFT));
}

static inline digit_pair halves_of(words limbs)
{
    return (digit_pair){to_reals(limbs & ALL_WORDS(UINT32_MAX)),
                        to_reals(SIMD(srli_epi64)(limbs, 32))};
}

/* low + 2^32 high, where low may be negative. */
static inline void store_halves(mp_limb_t *out, digit_pair digits)
{
    const unsigned_words limbs = to_shifted_words(digits.low) - to_shifted_words(all(0)) +
                                 (to_shifted_words(digits.high) << 32);
    memcpy(out, &limbs, sizeof limbs);
}

/* The sums of multiplier * digit, with no carries, on top of a start and modulo 2^64. */
typedef struct {
    unsigned_words low[BLOCK_VECTORS];
    unsigned_words high[BLOCK_VECTORS];
} columns;

/* The multiply is signed, so each digit goes in less 2^31 and the start makes up for it. */
static unsigned_words column_start(const nd_combination *combination, uint64_t offset)
{
    for (size_t i = 0; i < combination->term_count; i++)
        offset += (uint64_t)combination->terms[i].multiplier << 31;
    return (unsigned_words){0} + offset;
}

INLINE columns columns_at(const nd_term *terms, size_t term_count, size_t limb,
                          unsigned_words start)
{
    columns sums;
    for (size_t v = 0; v < BLOCK_VECTORS; v++)
        sums.low[v] = sums.high[v] = start;
    for (size_t i = 0; i < term_count; i++) {
        const words multiplier = ALL_WORDS(terms[i].multiplier);
        for (size_t v = 0; v < BLOCK_VECTORS; v++) {
            words digits;
            memcpy(&digits, terms[i].number->limbs + limb + v * LANES, sizeof digits);
            digits ^= SIMD(set1_epi32)(INT32_MIN);
            sums.low[v] += (unsigned_words)SIMD(mul_epi32)(digits, multiplier);
            sums.high[v] +=
                (unsigned_words)SIMD(mul_epi32)(SIMD(srli_epi64)(digits, 32), multiplier);
        }
    }
    return sums;
}

/* Adds the carries one limb at a time. Returns what the last limb passes on besides its own. */
static int64_t ripple(mp_limb_t *out, unsigned_words limbs, words carries)
{
    nd_int128 sum = 0;
    for (size_t i = 0; i < LANES; i++, sum >>= 64) {
        sum += (nd_int128)limbs[i] + carries[i];
        out[i] = (uint64_t)sum;
    }
    return (int64_t)sum;
}

/* A column is held plus 2^63, and so its carry plus 2^31. A limb that overflows as it takes a carry
 * changes its top bit, which is rare. */
static void add_binary(mp_limb_t *out, const nd_combination *combination)
{
    const nd_combination own = *combination;
    const uint64_t carry_offset = UINT64_C(1) << 31;
    const unsigned_words start = column_start(&own, UINT64_C(1) << 63);
    words below = {0};
    for (size_t i = 0; i < own.size; i += BLOCK) {
        const columns sums = columns_at(own.terms, own.term_count, i, start);
#pragma GCC unroll 2
        for (size_t v = 0; v < BLOCK_VECTORS; v++, out += LANES) {
            const unsigned_words high = sums.high[v] - carry_offset + (sums.low[v] >> 32);
            const unsigned_words limbs = (sums.low[v] & UINT32_MAX) | high << 32;
            const words above = (words)((high >> 32) - carry_offset);
            const words carries = (words)shift_up((reals)above, (reals)below);
            const unsigned_words carried = limbs + (unsigned_words)carries;
            memcpy(out, &carried, sizeof carried);
            below = above;
            if (__builtin_expect(any_negative((words)(carried ^ limbs)), 0))
                below += ALL_WORDS(ripple(out, limbs, carries));
        }
    }
}

/* Brings the digits into 0..B-1 and stores them. Carries come in and go out in the top lane. A
 * second round is rare: it takes a carry that meets a digit at the edge of its range. */
INLINE reals store_decimal(mp_limb_t *out, digit_pair digits, reals carry_in, lane_divisor base)
{
    reals carry_out = all(0);
    do {
        digits.high += take_floor(&digits.low, base);
        const reals carries = take_floor(&digits.high, base);
        digits.low += shift_up(carries, carry_in);
        carry_out += carries;
        carry_in = all(0);
    } while (__builtin_expect(any_outside(digits.low, base.value), 0));
    store_halves(out, digits);
    return carry_out;
}

/* Returns a near carry of a column that is held plus 2^63, and leaves the rest, below 2^33. */
static inline reals split_column(reals *rest, unsigned_words column, lane_divisor base)
{
    const digit_pair halves = halves_of((words)column);
    const reals upper = (halves.high - all(0x1p31)) * all(0x1p32);
    const reals carry = near_quotient(upper, base);
    *rest = SIMD(fnmadd_pd)(carry, base.value, upper) + halves.low;
    return carry;
}

/* For columns that started from the bits of INTEGER_SHIFT. */
static inline digit_pair narrow_columns(const columns *sums, size_t vector)
{
    return (digit_pair){(reals)sums->low[vector] - all(INTEGER_SHIFT),
                        (reals)sums->high[vector] - all(INTEGER_SHIFT)};
}

/* Columns too wide for a double are carried once as they leave their words. */
INLINE void add_decimal(mp_limb_t *out, const nd_combination *combination, bool wide)
{
    const nd_combination own = *combination;
    const lane_divisor base = divisor_of(digit_base(ND_DECIMAL));
    const unsigned_words start =
        column_start(&own, wide ? UINT64_C(1) << 63 : to_shifted_words(all(0))[0]);
    reals carry = all(0);
    reals below = all(0);
    for (size_t i = 0; i < own.size; i += BLOCK) {
        const columns sums = columns_at(own.terms, own.term_count, i, start);
#pragma GCC unroll 2
        for (size_t v = 0; v < BLOCK_VECTORS; v++, out += LANES) {
            digit_pair digits = narrow_columns(&sums, v);
            if (wide) {
                const reals between = split_column(&digits.low, sums.low[v], base);
                const reals above = split_column(&digits.high, sums.high[v], base);
                digits = (digit_pair){digits.low + shift_up(above, below), digits.high + between};
                below = above;
            }
            carry = store_decimal(out, digits, carry, base);
        }
    }
}

/* A division, at one tile. Its residues and remainders run LANES limbs into the tile above. */
typedef struct {
    reals powers[LANES + 1]; /* B^(2t) modulo d */
    digit_pair digits[TILE / LANES];
    _Alignas(reals) double residues[TILE + LANES];
    _Alignas(reals) double remainders[TILE + LANES];
} tile_state;

typedef struct {
    reals base;
    reals base_residue;
    lane_divisor d;
    bool is_wide; /* whether d B is too long for a double */
} division;

INLINE reals multiply_residues(reals a, reals b, division by)
{
    return by.is_wide ? product_residue(a, b, by.d) : residue(a * b, by.d);
}

/* Returns a near quotient of r B + digit, and leaves the remainder in r. */
INLINE reals bring_down(reals *r, reals digit, division by)
{
    const reals dividend = SIMD(fmadd_pd)(*r, by.base, digit);
    const reals quotient = near_quotient(dividend, by.d);
    if (by.is_wide)
        *r = SIMD(fnmadd_pd)(quotient, by.d.value, *r * by.base) + digit;
    else
        *r = SIMD(fnmadd_pd)(quotient, by.d.value, dividend);
    return quotient;
}

INLINE void find_residues(tile_state *tile, const mp_limb_t *limbs, size_t length, division by)
{
    store(tile->residues + length, load(tile->residues));
    for (size_t i = length; i > 0;) {
        i -= LANES;
        words vector;
        memcpy(&vector, limbs + i, sizeof vector);
        const digit_pair digits = tile->digits[i / LANES] = halves_of(vector);
        reals rest = digits.high;
        if (by.is_wide)
            bring_down(&rest, digits.low, by);
        else
            rest = residue(SIMD(fmadd_pd)(rest, by.base_residue, digits.low), by.d);
        store(tile->residues + i, rest);
    }
}

/* The remainders of limbs i.., from those a vector above. This is the only chain, so the quotient
 * is estimated beside the dividend. */
INLINE reals next_remainders(const tile_state *tile, size_t i, reals above, division by)
{
    reals window = load(tile->residues + i);
#pragma GCC unroll 8
    for (size_t t = 1; t < LANES; t++) {
        const reals own = load(tile->residues + i + t);
        if (by.is_wide)
            window += product_residue(own, tile->powers[t], by.d);
        else
            window = SIMD(fmadd_pd)(own, tile->powers[t], window);
    }
    const reals power = tile->powers[LANES];
    const reals quotient = ROUND(SIMD(fmadd_pd)(above, power * by.d.inverse, window * by.d.inverse),
                                 _MM_FROUND_TO_NEAREST_INT);
    if (!by.is_wide)
        return SIMD(fnmadd_pd)(quotient, by.d.value, SIMD(fmadd_pd)(above, power, window));
    const reals rounded = above * power;
    return SIMD(fnmadd_pd)(quotient, by.d.value, rounded) +
           (SIMD(fmsub_pd)(above, power, rounded) + window);
}

/* Stores them from 0 to d - 1. Those of the vector above, and those returned, have either sign. */
INLINE reals find_remainders(tile_state *tile, size_t length, reals above, division by)
{
    store(tile->remainders + length, load(tile->remainders));
    for (size_t i = length; i > 0;) {
        i -= LANES;
        above = next_remainders(tile, i, above, by);
        store(tile->remainders + i, add_where_negative(above, by.d.value));
    }
    return above;
}

/* (B^2 r[i+1] + limb i - r[i]) / d, as two digits of either sign. */
INLINE digit_pair divide_limbs(digit_pair digits, reals entering, reals leaving, division by)
{
    digits.high = bring_down(&entering, digits.high, by);
    digits.low = bring_down(&entering, digits.low - leaving, by);
    return digits;
}

INLINE division start_division(tile_state *tile, const nd_combination *combination, bool is_wide)
{
    division by = {.base = all(digit_base(combination->radix)),
                   .d = divisor_of((double)combination->divisor),
                   .is_wide = is_wide};
    by.base_residue = residue(by.base, by.d);
    tile->powers[1] = multiply_residues(by.base_residue, by.base_residue, by);
#pragma GCC unroll 8
    for (int t = 2; t <= LANES; t++)
        tile->powers[t] = multiply_residues(tile->powers[t / 2], tile->powers[t - t / 2], by);
    store(tile->residues, all(0));
    store(tile->remainders, all(0));
    return by;
}

/* Returns the remainder. With a NULL `out` it finds only that. The least remainders make each
 * limb's quotient a limb, so nothing carries, but its low digit may borrow from its high one. */
INLINE uint64_t long_division(mp_limb_t *out, const mp_limb_t *limbs,
                              const nd_combination *combination, bool is_wide)
{
    const bool is_decimal = combination->radix == ND_DECIMAL;
    tile_state tile;
    const division by = start_division(&tile, combination, is_wide);
    reals above = all(0);
    for (size_t end = (combination->size + LANES - 1) / LANES * LANES; end > 0;) {
        const size_t length = ND_MIN(end, TILE);
        end -= length;
        find_residues(&tile, limbs + end, length, by);
        above = find_remainders(&tile, length, above, by);
        for (size_t i = length; out && i > 0;) {
            i -= LANES;
            digit_pair digits = divide_limbs(tile.digits[i / LANES], load(tile.remainders + i + 1),
                                             load(tile.remainders + i), by);
            if (is_decimal)
                digits.low = add_where_negative(digits.low, by.base - all(0x1p32));
            store_halves(out + end + i, digits);
        }
    }
    return (uint64_t)tile.remainders[0];
}

static bool has_wide_divisor(const nd_combination *combination)
{
    return (double)combination->divisor * digit_base(combination->radix) >= 0x1p51;
}

static uint64_t divide(mp_limb_t *out, const mp_limb_t *limbs, const nd_combination *combination)
{
    return has_wide_divisor(combination) ? long_division(out, limbs, combination, true)
                                         : long_division(out, limbs, combination, false);
}

/* Adds a carry to the decimal limbs first..end-1, which are already stored. */
static void carry_into(mp_limb_t *limbs, size_t first, size_t end, int64_t carry)
{
    const int64_t base = ND_DECIMAL_LIMB_BASE;
    for (size_t i = first; i < end && carry != 0; i++) {
        const int64_t sum = (int64_t)nd_decimal_limb_value(limbs[i]) + carry;
        carry = sum < 0 ? -1 : sum / base;
        limbs[i] = nd_decimal_limb((uint64_t)(sum - carry * base));
    }
}

/* Divides narrow decimal columns as they are, and carries only their quotients. */
static void divide_columns(mp_limb_t *out, const nd_combination *combination)
{
    const nd_combination own = *combination;
    const lane_divisor base = divisor_of(digit_base(ND_DECIMAL));
    const unsigned_words start = column_start(&own, to_shifted_words(all(0))[0]);
    const size_t size = (own.size + BLOCK - 1) / BLOCK * BLOCK;
    tile_state tile;
    const division by = start_division(&tile, &own, false);
    reals above = all(0);
    for (size_t end = size; end > 0;) {
        const size_t length = ND_MIN(end, TILE);
        end -= length;
        store(tile.residues + length, load(tile.residues));
        for (size_t i = length; i > 0;) {
            i -= BLOCK;
            const columns sums = columns_at(own.terms, own.term_count, end + i, start);
            for (size_t v = 0; v < BLOCK_VECTORS; v++) {
                const digit_pair digits = tile.digits[i / LANES + v] = narrow_columns(&sums, v);
                reals rest = residue(digits.high, by.d);
                bring_down(&rest, digits.low, by);
                store(tile.residues + i + v * LANES, rest);
            }
        }
        for (size_t i = length; i > 0;) {
            i -= LANES;
            const reals rest = next_remainders(&tile, i, above, by);
            tile.digits[i / LANES] =
                divide_limbs(tile.digits[i / LANES], shift_down(rest, above), rest, by);
            above = rest;
        }
        reals carry = all(0);
        for (size_t i = 0; i < length; i += LANES)
            carry = store_decimal(out + end + i, tile.digits[i / LANES], carry, base);
        carry_into(out, end + length, size, (int64_t)carry[LANES - 1]);
    }
}

static void quotient(mp_limb_t *out, const nd_combination *combination)
{
    const double divisor = (double)combination->divisor;
    const bool is_decimal = combination->radix == ND_DECIMAL;
    const bool is_narrow = is_decimal && greater_side(combination) * digit_base(ND_DECIMAL) <
                                             ND_MIN(0x1p51, 0x1p47 * divisor);
    if (is_narrow && divisor > 1 && !has_wide_divisor(combination)) {
        divide_columns(out, combination);
        return;
    }
    if (!is_decimal)
        add_binary(out, combination);
    else if (is_narrow && divisor == 1)
        add_decimal(out, combination, false);
    else
        add_decimal(out, combination, true);
    if (divisor > 1)
        divide(out, out, combination);
}

static uint64_t remainder_of(const nd_combination *combination)
{
    return divide(NULL, combination->terms->number->limbs, combination);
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
