/* Enclosures of a few bits against binomial sums. So coarse, the error terms and the floor under
 * the far tails decide whether the bounds hold. */
#include <inttypes.h>

#include "base/integers.h"
#include "enclose/enclose.h"
#include "reference/spelling.h"
#include "support/harness.h"

static void heads_chance(mpq_t chance, uint64_t coins, nd_stretch heads)
{
    mpz_t ways;
    mpz_init(ways);
    mpq_set_ui(chance, 0, 1);
    for (uint64_t k = heads.first; k <= heads.last; k++) {
        mpz_bin_uiui(ways, coins, k);
        mpz_add(mpq_numref(chance), mpq_numref(chance), ways);
    }
    mpq_div_2exp(chance, chance, coins);
    mpz_clear(ways);
}

static void assert_enclosed(nd_encloser *encloser, uint64_t coins, nd_stretch heads,
                            nd_accuracy accuracy, nd_progress *progress)
{
    nd_real got;
    ASSERT_OK(nd_enclose(&got, encloser, heads, accuracy, progress));
    mpq_t chance;
    mpq_init(chance);
    heads_chance(chance, coins, heads);
    reference_scale(chance, 2, -got.bounds->exponent);
    ck_assert_msg(mpq_cmp_z(chance, got.bounds->low) > 0 && mpq_cmp_z(chance, got.bounds->high) < 0,
                  "%" PRIu64 " to %" PRIu64 " heads of %" PRIu64 " are outside their bounds",
                  heads.first, heads.last, coins);
    mpq_clear(chance);
}

START_TEST(coarse_bounds_hold_the_chance)
{
    const bool for_table = _i == 1;
    ndice_ctx *ctx = ndice_ctx_new();
    nd_progress progress = {.ctx = ctx};
    for (int trial = 0; trial < trials(30); trial++) {
        const int64_t coins = random_between(20, 400);
        nd_survey survey = {0};
        nd_sum *sums[] = {&survey.sum, &survey.mirror};
        for (size_t i = 0; i < ND_LENGTH(sums); i++) {
            ASSERT_OK(
                nd_sum_add_fair(sums[i], 2, (uint64_t)coins, (nd_multiplier){.magnitude = 1}));
            nd_sum_settle(sums[i], 0);
        }
        nd_encloser *encloser = nd_encloser_new(&survey, for_table);
        const nd_accuracy accuracy = {(size_t)random_between(1, 12),
                                      (size_t)(trial % 2 * random_between(4, 40))};
        for (int event = 0; event < 8; event++) {
            const int64_t last = random_between(0, coins - 1);
            const int64_t firsts[] = {0, last, random_between(0, last)};
            assert_enclosed(encloser, (uint64_t)coins,
                            (nd_stretch){(uint64_t)firsts[event % 3], (uint64_t)last}, accuracy,
                            &progress);
        }
        nd_encloser_free(encloser);
        for (size_t i = 0; i < ND_LENGTH(sums); i++)
            nd_sum_release(sums[i]);
    }
    ndice_ctx_free(ctx);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, coarse_bounds_hold_the_chance, 0, 2);
}
