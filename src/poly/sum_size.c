/* A sum's totals, and bounds on its size. */
#include "poly/sum.h"

#include "poly/tuning.h"

static const double ROUNDING_MARGIN = 1 + 1e-9;

double nd_log2(const mpz_t positive)
{
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, positive);
    return (double)exponent + log2(mantissa);
}

/* Gives the one number of each die whose powers are multiplied. */
typedef void (*die_measure)(mpz_t out, const nd_die *die);

static void first_weight(mpz_t out, const nd_die *die)
{
    mpz_set(out, die->runs[0].weight);
}

static double bits_of_product(const nd_factors *factors, die_measure measure)
{
    double bits = 0;
    mpz_t base;
    mpz_init(base);
    for (size_t i = 0; i < factors->count; i++) {
        measure(base, &factors->items[i].die);
        bits += (double)factors->items[i].copies * nd_log2(base);
    }
    mpz_clear(base);
    return bits * ROUNDING_MARGIN;
}

/* By halves, so that many unlike dice cost a product tree and not a quadratic chain. */
static void multiply_powers(mpz_t product, const nd_factor *factors, size_t count,
                            die_measure measure)
{
    mpz_t part;
    mpz_init_set_ui(part, 1);
    if (count == 1) {
        measure(part, &factors->die);
        mpz_pow_ui(part, part, factors->copies);
    } else if (count > 1) {
        multiply_powers(part, factors, count / 2, measure);
        multiply_powers(part, factors + count / 2, count - count / 2, measure);
    }
    mpz_mul(product, product, part);
    mpz_clear(part);
}

void nd_sum_measure(nd_sum *sum)
{
    sum->degree = 0;
    sum->die_totals = 0;
    double bits = 0;
    mpz_t total;
    mpz_init(total);
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        nd_die_total(total, &factor->die);
        const double die_bits = nd_log2(total);
        sum->degree += factor->copies * nd_factor_width(factor);
        sum->die_totals += (double)factor->copies * exp2(die_bits);
        bits += (double)factor->copies * die_bits;
    }
    mpz_clear(total);
    sum->bits = bits * ROUNDING_MARGIN + bits_of_product(&sum->scale, nd_die_total);
    sum->first_bits =
        bits_of_product(&sum->factors, first_weight) + bits_of_product(&sum->scale, first_weight);
}

void nd_sum_scale(mpz_t scale, const nd_sum *sum)
{
    mpz_set_ui(scale, 1);
    multiply_powers(scale, sum->scale.items, sum->scale.count, nd_die_total);
}

void nd_sum_total(mpz_t total, const nd_sum *sum)
{
    nd_sum_scale(total, sum);
    multiply_powers(total, sum->factors.items, sum->factors.count, nd_die_total);
}

void nd_sum_first_count(mpz_t count, const nd_sum *sum)
{
    nd_sum_scale(count, sum);
    multiply_powers(count, sum->factors.items, sum->factors.count, first_weight);
}

void nd_sum_primes(mpz_t primes, const nd_sum *sum)
{
    const nd_factors *lists[] = {&sum->factors, &sum->scale};
    mpz_t total;
    mpz_init(total);
    mpz_set_ui(primes, 1);
    for (size_t list = 0; list < ND_LENGTH(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            nd_die_total(total, &lists[list]->items[i].die);
            mpz_lcm(primes, primes, total);
        }
    }
    mpz_clear(total);
}

/* From C(n, b) <= (e n / b)^b. */
double nd_log2_choose(double a, double b)
{
    const double fewer = fmin(a, b);
    const double ratio = fewer / fmax(a, b);
    return fewer > 0 ? fewer * (log2((a + b) / fewer) + M_LOG2E * fmin(log1p(ratio) / ratio, 1))
                     : 0;
}

/* With S the sum of all the dice's totals, each die is at most w[0] / (1 - t)^total term by term,
 * so the ways that K <= k are at most c[0] C(S + k, k). */
double nd_sum_bits_up_to(const nd_sum *sum, uint64_t last)
{
    return fmin(sum->bits, sum->first_bits + nd_log2_choose(sum->die_totals, (double)last) + 1);
}

/* The length of a count at u = k / degree is close to 2 sqrt(u (1 - u)) of the total's, for fair
 * dice. The ends of weighted dice raise the whole curve. */
double nd_sum_mean_limbs(const nd_sum *sum, uint64_t first, uint64_t last)
{
    const double floor_bits = nd_sum_bits_up_to(sum, 0);
    double share = 0;
    for (int sample = 1; sample < 8; sample += 2) {
        const double u =
            ((double)first + (double)(last - first) * sample / 8) / ((double)sum->degree + 1);
        share += sqrt(u * (1 - u)) / 2;
    }
    return nd_limbs_for(
        fmin(floor_bits + share * (sum->bits - floor_bits), nd_sum_bits_up_to(sum, last)));
}

double nd_sum_row_bound(const nd_sum *sum)
{
    double rows = 1;
    double degree = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const double copies = (double)factor->copies;
        const double dense = copies * (double)nd_die_highest(&factor->die) + 1;
        const double other_faces = (double)(nd_die_face_count(&factor->die) - 1);
        double multisets = 1;
        for (int j = 1; j <= fmin(copies, other_faces) && multisets < dense; j++)
            multisets *= (fmax(copies, other_faces) + j) / j;
        degree += copies * (double)nd_factor_width(factor);
        rows = fmin(rows * fmin(ceil(multisets), dense), degree + 1);
    }
    return rows;
}

nd_cost nd_total_cost(double bits)
{
    const double limbs = nd_limbs_for(bits);
    return (nd_cost){nd_product_ns(limbs, limbs), ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
}
