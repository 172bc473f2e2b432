/* Counts modulo p^e, a base-p digit of k at a time.
 *
 * For any polynomial f, G = f(t)^p - f(t^p) is a multiple of p, so G^e = 0. With n = pq + r and
 * m = e - 1, or q if that is natural and less, the binomial theorem gives
 *
 *     f(t)^n = f(t^p)^(q-m) * f(t)^r * the sum over j <= m of C(q, j) G^j f(t^p)^(m-j).
 *
 * All but the first factor is a short polynomial, the cofactor. So a window of f^n needs only one
 * of f^(q-m), near k / p. Cumulative counts have one more factor: 1 - t, with n = -1.
 */
#include "poly/residues/methods.h"

typedef struct {
    const nd_residue_job *job;
    unsigned depth; /* the digits that have been taken */
    uint64_t last;
} digit_level;

typedef struct {
    int64_t quotient;
    uint64_t digit;
    int64_t order; /* m */
} split_exponent;

static split_exponent split_at(int64_t n, unsigned depth, nd_modulus modulus)
{
    const int64_t p = (int64_t)modulus.least_prime;
    const int64_t q = n / p - (n % p < 0);
    const int64_t most = modulus.exponent - 1;
    const split_exponent split = {q, (uint64_t)nd_floor_modulo(n, p),
                                  q < 0 ? most : ND_MIN(q, most)};
    return depth == 0 ? split : split_at(q - split.order, depth - 1, modulus);
}

static uint64_t binomial(int64_t top, int64_t bottom, uint64_t modulus)
{
    mpz_t exact;
    mpz_init_set_si(exact, top);
    mpz_bin_ui(exact, exact, (uint64_t)bottom);
    const uint64_t residue = mpz_fdiv_ui(exact, modulus);
    mpz_clear(exact);
    return residue;
}

/* The sum over j, by Horner's rule in f(t^p). */
static nd_words correction(nd_ring *ring, nd_words f, split_exponent split, uint64_t last)
{
    const nd_modulus modulus = ring->modulus;
    const nd_stretch all = {0, last};
    const nd_words frobenius = nd_words_spread(ring, f, modulus.least_prime, last);
    nd_words g = nd_words_power(ring, f, modulus.least_prime, last);
    nd_words_add_multiple(ring, &g, frobenius, modulus.value - 1);
    nd_words sum = nd_words_one(ring);
    nd_words power = nd_words_one(ring);
    for (int64_t j = 1; j <= split.order && ring->status == NDICE_OK; j++) {
        nd_words_replace(ring, &power, nd_words_multiply(ring, power, g, all));
        const nd_words earlier = nd_words_multiply(ring, sum, frobenius, all);
        nd_words_replace(ring, &sum, nd_words_new(ring, power.length));
        nd_words_add_multiple(ring, &sum, earlier, 1);
        nd_words_add_multiple(ring, &sum, power,
                              sum.at ? binomial(split.quotient, j, modulus.value) : 0);
        nd_words_free(ring, earlier);
    }
    nd_words_free(ring, power);
    nd_words_free(ring, g);
    nd_words_free(ring, frobenius);
    return sum;
}

static nd_words one_less_t(nd_ring *ring)
{
    const nd_words f = nd_words_new(ring, 2);
    if (f.at) {
        f.at[0] = 1;
        f.at[1] = ring->modulus.value - 1;
    }
    return f;
}

static nd_words cofactor_of(nd_ring *ring, size_t index, const void *data)
{
    const digit_level *level = data;
    const nd_factors *factors = &level->job->sum->factors;
    const nd_factor *dice = index < factors->count ? &factors->items[index] : NULL;
    const split_exponent split =
        split_at(dice ? (int64_t)dice->copies : -1, level->depth, ring->modulus);
    if (split.digit == 0 && split.order == 0)
        return nd_words_one(ring);
    const uint64_t last = level->last / (dice ? dice->step : 1);
    const nd_words f = dice ? nd_words_of_die(ring, &dice->die, last) : one_less_t(ring);
    nd_words cofactor = nd_words_power(ring, f, split.digit, last);
    if (split.order > 0) {
        const nd_words sum = correction(ring, f, split, last);
        nd_words_replace(ring, &cofactor,
                         nd_words_multiply(ring, cofactor, sum, (nd_stretch){0, last}));
        nd_words_free(ring, sum);
    }
    nd_words_free(ring, f);
    if (dice && dice->step > 1)
        nd_words_replace(ring, &cofactor, nd_words_spread(ring, cofactor, dice->step, level->last));
    return cofactor;
}

/* The constant term of what is left of the powers after so many digits. */
static nd_words constant_term(nd_ring *ring, const nd_factors *factors, unsigned depth)
{
    const uint64_t modulus = ring->modulus.value;
    const nd_words out = nd_words_one(ring);
    for (size_t i = 0; out.at && i < factors->count; i++) {
        const nd_factor *dice = &factors->items[i];
        const split_exponent split = split_at((int64_t)dice->copies, depth, ring->modulus);
        const uint64_t copies = (uint64_t)split.quotient * ring->modulus.least_prime + split.digit;
        const uint64_t weight = mpz_fdiv_ui(dice->die.runs->weight, modulus);
        out.at[0] = nd_mod_multiply(out.at[0], nd_mod_power(weight, copies, modulus), modulus);
    }
    return out;
}

static nd_words window_at(nd_ring *ring, const nd_residue_job *job, unsigned depth,
                          nd_stretch window)
{
    const nd_factors *factors = &job->sum->factors;
    if (window.last == 0 || ring->status != NDICE_OK)
        return constant_term(ring, factors, depth);
    const uint64_t p = ring->modulus.least_prime;
    const digit_level level = {job, depth, window.last};
    const nd_words cofactor = nd_words_product(ring, &(nd_leaves){cofactor_of, &level, window.last},
                                               0, factors->count + job->is_cumulative);
    const uint64_t reached = window.first - ND_MIN(cofactor.length - 1, window.first);
    const uint64_t first = ND_MIN((reached + p - 1) / p, window.first / p);
    const nd_stretch moved = {window.first - first * p, window.last - first * p};
    nd_words rest = window_at(ring, job, depth + 1, (nd_stretch){first, window.last / p});
    nd_words_replace(ring, &rest, nd_words_spread(ring, rest, p, moved.last));
    nd_words_replace(ring, &rest, nd_words_multiply(ring, rest, cofactor, moved));
    nd_words_free(ring, cofactor);
    return rest;
}

nd_words nd_residues_by_digits(nd_ring *ring, const nd_residue_job *job)
{
    if (ring->modulus.exponent == 0 || ring->modulus.least_prime > job->window.last)
        return nd_no_residues(ring);
    return window_at(ring, job, 0, job->window);
}
