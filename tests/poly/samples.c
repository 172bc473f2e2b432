#include "poly/samples.h"

#include "poly/sliding_window.h"

/* Small weights keep a recurrence's multipliers in a word; the others straddle and pass it. */
static void random_weight(mpz_t weight)
{
    static const size_t bits[] = {1, 1, 3, 3, 55, 130};
    random_integer(weight, bits[random_between(0, ND_LENGTH(bits) - 1)]);
    mpz_add_ui(weight, weight, 1);
}

static nd_die random_die(int64_t gap)
{
    const bool symmetric = random_between(0, 2) == 0;
    const int64_t runs = random_between(1, symmetric ? 2 : 3);
    nd_die die = {0};
    mpz_t weight;
    mpz_init(weight);
    for (int64_t run = 0, first = random_between(0, 1); run < runs; run++) {
        const int64_t last = first + random_between(0, 12 / runs / (symmetric ? 2 : 1) - 1);
        random_weight(weight);
        ck_assert(nd_die_add(&die, first, last, weight));
        if (symmetric)
            ck_assert(nd_die_add(&die, -last, -first, weight));
        first = last + 1 + random_between(0, gap);
    }
    mpz_clear(weight);
    ck_assert(nd_die_settle(&die));
    return die;
}

nd_sum random_sum(sum_shape shape)
{
    nd_sum sum = {0};
    for (int64_t kinds = random_between(1, shape.kinds); kinds > 0; kinds--) {
        nd_die die = random_die(shape.gap);
        const uint64_t copies = (uint64_t)random_between(1, shape.copies);
        const uint64_t magnitude = random_between(0, 1) ? 1 : (uint64_t)random_between(0, 5);
        ASSERT_OK(
            nd_sum_add(&sum, &die, copies,
                       (nd_multiplier){.magnitude = magnitude, .negative = random_between(0, 1)}));
        nd_die_release(&die);
    }
    nd_sum_settle(&sum, 0);
    return sum;
}

nd_poly table_by_window(const nd_sum *sum)
{
    nd_poly table = {0};
    ASSERT_OK(nd_sliding_window(&table, sum, sum->degree, &(nd_progress){0}));
    return table;
}

void assert_rows_and_release(nd_poly *got, const nd_poly *expected, int64_t last)
{
    size_t row = 0;
    for (; row < expected->length && expected->outcomes[row] <= last; row++)
        if (row >= got->length || got->outcomes[row] != expected->outcomes[row] ||
            mpz_cmp(got->counts[row], expected->counts[row]) != 0)
            ck_abort_msg("row %zu of %zu differs", row, expected->length);
    ck_assert_uint_eq(got->length, row);
    nd_poly_release(got);
}
