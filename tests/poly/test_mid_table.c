/* Counts reached without the table below them, and the check, against the convolution DP. */
#include "number/decimal.h"
#include "poly/check.h"
#include "poly/closed_form.h"
#include "poly/inclusion_exclusion.h"
#include "poly/samples.h"
#include "poly/series.h"
#include "poly/slab_table.h"
#include "poly/sliding_window.h"

/* Fair dice, or if `two_faced` a weighted coin; some with a scale. */
static nd_sum like_dice(bool two_faced, int64_t most_dice)
{
    nd_die die = {0};
    mpz_t weight;
    mpz_init_set_ui(weight, random_bits() % 4 == 0 ? 3 : 1);
    if (two_faced) {
        ck_assert(nd_die_add(&die, 0, 0, weight));
        random_integer(weight, 70);
        mpz_add_ui(weight, weight, 1);
        ck_assert(nd_die_add(&die, 1, 1, weight));
    } else {
        ck_assert(nd_die_add(&die, 1, random_between(3, 12), weight));
    }
    nd_sum sum = {0};
    ASSERT_OK(nd_sum_add(&sum, &die, (uint64_t)random_between(20, most_dice),
                         (nd_multiplier){.magnitude = 1, .negative = random_bits() % 2 == 0}));
    nd_sum_settle(&sum, 0);
    nd_die_release(&die);
    mpz_clear(weight);
    return sum;
}

static nd_stretch random_window(const nd_sum *sum)
{
    const int64_t degree = (int64_t)sum->degree;
    const int64_t first = random_bits() % 4 == 0 ? 0 : random_between(0, degree);
    const int64_t ends[] = {first, degree, random_between(first, degree)};
    return (nd_stretch){(uint64_t)first, (uint64_t)ends[random_bits() % 3]};
}

static void assert_count(const mpz_t got, const nd_poly *table, uint64_t first, int64_t last)
{
    mpz_t expected;
    mpz_init(expected);
    nd_poly_count_between(expected, table, (int64_t)first, last);
    ck_assert(mpz_cmp(got, expected) == 0);
    mpz_clear(expected);
}

START_TEST(closed_forms_match_the_table)
{
    mpz_t count;
    mpz_init(count);
    for (int trial = 0; trial < trials(45); trial++) {
        nd_sum sum = trial % 3 == 2 ? random_sum((sum_shape){2, 2, 5}) : like_dice(trial % 3, 300);
        nd_poly table = table_by_window(&sum);
        for (int i = 0; i < 12; i++) {
            const nd_stretch window = random_window(&sum);
            if (!nd_is_possible(nd_closed_form_cost(&sum, window.first, window.last)))
                continue;
            ASSERT_OK(nd_closed_form(count, &sum, window.first, window.last, &(nd_progress){0}));
            assert_count(count, &table, window.first, (int64_t)window.last);
        }
        nd_poly_release(&table);
        nd_sum_release(&sum);
    }
    mpz_clear(count);
}
END_TEST

/* Long enough for several levels of cancelling, and for threads. */
START_TEST(splitting_matches_term_by_term)
{
    const uint64_t n = (uint64_t)random_between(3000, 5000);
    const uint64_t m = 3 + 2 * (uint64_t)_i;
    const uint64_t top = n * (m - 1) / 2 - (uint64_t)random_between(0, 500);
    nd_sum sum = {0};
    ASSERT_OK(
        nd_sum_add_fair(&sum, (int64_t)m, n, (nd_multiplier){.magnitude = 1, .negative = false}));
    nd_sum_settle(&sum, 0);
    const nd_series series = {
        .n = n, .terms = top / m + 1, .sums = 2, .sides = m, .top = top, .order = n};
    mpz_t *sums = nd_cells_new(3);
    ASSERT_OK(nd_sum_series(sums, &series, &(nd_progress){.threads = (unsigned)(1 + 2 * _i)}));
    ASSERT_OK(nd_include_exclude(sums[2], &sum, top - 1, true, &(nd_progress){0}));
    ck_assert(mpz_cmp(sums[1], sums[2]) == 0);
    nd_cells_free(sums, 3);
    nd_sum_release(&sum);
}
END_TEST

static void add_terms_in_turn(mpz_t sum, const nd_series *series)
{
    mpz_t term, factor;
    mpz_inits(term, factor, NULL);
    mpz_bin_uiui(term, series->top + series->order, series->order);
    for (uint64_t j = 0, y = series->top; j < series->terms; j++, y -= series->sides) {
        mpz_add(sum, sum, term);
        mpz_bin_uiui(factor, y, series->sides);
        mpz_mul_si(factor, factor, -(long)(series->n - j));
        mpz_mul(term, term, factor);
        mpz_bin_uiui(factor, y + series->order, series->sides);
        mpz_mul_ui(factor, factor, j + 1);
        mpz_divexact(term, term, factor);
    }
    mpz_clears(term, factor, NULL);
}

/* One sum this long keeps only its low limbs. Powers of two put the most twos in Q. */
START_TEST(a_truncated_series_matches_term_by_term)
{
    static const uint64_t dice[][3] = {{16384, 4, 24576},
                                       {6000, 8, 20999},
                                       {1024, 64, 32256},
                                       {512, 400, 70000},
                                       {1 << 30, 16, 16384}};
    const uint64_t n = dice[_i][0], m = dice[_i][1], top = dice[_i][2];
    const bool cumulative = random_bits() % 2 == 0;
    const nd_series series = {
        .n = n, .terms = top / m + 1, .sums = 1, .sides = m, .top = top, .order = n - !cumulative};
    mpz_t *sums = nd_cells_new(2);
    add_terms_in_turn(sums[1], &series);
    for (unsigned threads = 1; threads <= 2; threads++) {
        ASSERT_OK(nd_sum_series(sums, &series, &(nd_progress){.threads = threads}));
        ck_assert(mpz_cmp(sums[0], sums[1]) == 0);
    }
    nd_cells_free(sums, 2);
}
END_TEST

START_TEST(seeds_match_the_table)
{
    for (int trial = 0; trial < trials(60); trial++) {
        nd_sum sum = like_dice(trial % 2, 120);
        nd_poly table = table_by_window(&sum);
        const size_t length = nd_factor_width(sum.factors.items) + 2;
        const int64_t latest = (int64_t)(sum.degree - length);
        const int64_t firsts[] = {1, latest, random_between(1, latest)};
        const nd_seed_spec spec = {(uint64_t)firsts[trial % 3], length, true};
        mpz_t *counts = nd_cells_new(length + 1);
        ASSERT_OK(nd_closed_form_seeds(counts, counts[length], &sum, spec, &(nd_progress){0}));
        for (size_t i = 0; i < length; i++)
            assert_count(counts[i], &table, spec.first + i, (int64_t)(spec.first + i));
        assert_count(counts[length], &table, 0, (int64_t)spec.first - 1);
        nd_cells_free(counts, length + 1);
        nd_poly_release(&table);
        nd_sum_release(&sum);
    }
}
END_TEST

/* Near the top, seeding is far cheaper than running there. */
START_TEST(streams_start_anywhere)
{
    mpz_t value;
    mpz_t view;
    mpz_init(value);
    for (int trial = 0; trial < trials(64); trial++) {
        nd_sum sum = trial % 3 == 2 ? random_sum((sum_shape){3, 30, 3}) : like_dice(trial % 3, 300);
        nd_poly table = table_by_window(&sum);
        const int64_t degree = (int64_t)sum.degree;
        const int64_t first = degree - random_between(0, trial % 5 < 3 ? degree / 30 : degree);
        const bool decimal = trial % 8 < 4 && nd_stream_fits_words(&sum, sum.degree);
        const nd_stream_spec spec = {(uint64_t)first, sum.degree, (ndice_quantity)(trial % 4),
                                     decimal ? ND_DECIMAL : ND_BINARY};
        nd_stream *stream = NULL;
        ASSERT_OK(nd_stream_new(&stream, &sum, spec, &(nd_progress){0}));
        for (int64_t k = first; k <= degree; k += 1 + (k - first) / 4) {
            ASSERT_OK(nd_stream_advance(stream, (uint64_t)k, &(nd_progress){0}));
            if (decimal)
                ASSERT_OK(nd_decimal_to_integer(value, nd_stream_value(stream)));
            else
                mpz_set(value, nd_limbs_view(view, nd_stream_value(stream)));
            const int64_t events[][2] = {{k, k}, {0, k}, {k + 1, degree}, {k, degree}};
            assert_count(value, &table, (uint64_t)events[trial % 4][0], events[trial % 4][1]);
        }
        nd_stream_free(stream);
        nd_poly_release(&table);
        nd_sum_release(&sum);
    }
    mpz_clear(value);
}
END_TEST

START_TEST(threads_fill_one_slab)
{
    nd_sum sum = {0};
    ASSERT_OK(nd_sum_add_fair(&sum, 4, 1200, (nd_multiplier){.magnitude = 1, .negative = false}));
    nd_sum_settle(&sum, 0);
    nd_poly expected = table_by_window(&sum);
    for (unsigned threads = 2; threads <= 5; threads++) {
        nd_poly got = {0};
        ASSERT_OK(nd_slab_table(&got, &sum, sum.degree, (double)sum.degree + 1,
                                &(nd_progress){.threads = threads}));
        assert_rows_and_release(&got, &expected, INT64_MAX);
    }
    nd_poly_release(&expected);
    nd_sum_release(&sum);
}
END_TEST

static ndice_status check_window(const nd_poly *table, const nd_sum *sum, nd_stretch window)
{
    nd_fingerprint print = nd_fingerprint_start();
    for (size_t row = 0; row < table->length; row++) {
        const uint64_t k = (uint64_t)table->outcomes[row];
        if (k >= window.first && k <= window.last)
            nd_fingerprint_add(&print, k, nd_residue(table->counts[row]));
    }
    return nd_check_window(&print, sum, window, &(nd_progress){0});
}

START_TEST(the_check_catches_one_spoilt_limb)
{
    for (int trial = 0; trial < trials(40); trial++) {
        nd_sum sum = random_sum((sum_shape){3, 25, 4});
        nd_poly table = table_by_window(&sum);
        const size_t row = random_bits() % table.length;
        const int64_t k = table.outcomes[row];
        const nd_stretch window = {(uint64_t)random_between(0, k),
                                   (uint64_t)random_between(k, (int64_t)sum.degree)};
        ASSERT_OK(nd_check_table(&table, &sum, &(nd_progress){0}));
        ASSERT_OK(check_window(&table, &sum, window));
        mpz_combit(table.counts[row], random_bits() % (64 * mpz_size(table.counts[row])));
        ck_assert_int_eq(nd_check_table(&table, &sum, &(nd_progress){0}), NDICE_ERROR_CHECK);
        ck_assert_int_eq(check_window(&table, &sum, window), NDICE_ERROR_CHECK);
        nd_poly_release(&table);
        nd_sum_release(&sum);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, closed_forms_match_the_table);
    tcase_add_loop_test(tests, splitting_matches_term_by_term, 0, 3);
    tcase_add_loop_test(tests, a_truncated_series_matches_term_by_term, 0, 5);
    tcase_add_test(tests, seeds_match_the_table);
    tcase_add_test(tests, streams_start_anywhere);
    tcase_add_test(tests, threads_fill_one_slab);
    tcase_add_test(tests, the_check_catches_one_spoilt_limb);
}
