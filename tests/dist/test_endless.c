/* Endless explosions against brute force, with the dice cut off.
 *
 * The reference is worked out twice, with each total past the cut taken as just past it and as far
 * beyond. The truth lies between the two, so the rows on which they agree are exact. */
#include "support/harness.h"

#include "plan/compare.h"
#include "reference/formula.h"

enum {
    DEEP_CUT = 130,
    SHALLOW_CUT = 24,
    FAR_BEYOND = 1000000,
    MOST_ROLLS = 25000,
    BILLION = 1000000000
};

typedef struct {
    subject roll;
    int64_t exact_to; /* INT64_MAX if the cut makes no difference */
} cut_table;

static int64_t last_agreement(const reference_table *near, const reference_table *far)
{
    mpz_t near_total, far_total, left, right;
    mpz_inits(near_total, far_total, left, right, NULL);
    reference_count(near_total, near, INT64_MIN, INT64_MAX);
    reference_count(far_total, far, INT64_MIN, INT64_MAX);
    int64_t last = INT64_MAX;
    for (size_t i = 0; i < near->size && i < far->size && last == INT64_MAX; i++) {
        const int64_t a = near->rows[i].outcome, b = far->rows[i].outcome;
        mpz_mul(left, near->rows[i].count, far_total);
        mpz_mul(right, far->rows[i].count, near_total);
        if (a != b || mpz_cmp(left, right) != 0)
            last = (a < b ? a : b) - 1;
    }
    mpz_clears(near_total, far_total, left, right, NULL);
    return last;
}

/* The far table, or an empty one if it is undefined, too costly or tells nothing. */
static reference_table cut_off(int64_t *exact_to, const formula *source, int64_t cut)
{
    reference_table near = formula_table(source, (formula_cutoff){cut, cut + 1}, MOST_ROLLS);
    if (near.size == 0)
        return near;
    reference_table far = formula_table(source, (formula_cutoff){cut, FAR_BEYOND}, 2 * MOST_ROLLS);
    *exact_to = last_agreement(&near, &far);
    /* The cut may also matter to a roll that has a greatest outcome, as min(d3,d6!//9) has. */
    const bool is_bounded = far.size > 0 && far.rows[far.size - 1].outcome < FAR_BEYOND / 1000;
    if (*exact_to < near.rows[0].outcome || (is_bounded && *exact_to != INT64_MAX))
        reference_table_clear(&far);
    reference_table_clear(&near);
    return far;
}

static void expect_chance(const subject *roll, const mpq_t got, int64_t from, int64_t to)
{
    mpq_t wanted;
    mpz_t ways;
    mpq_init(wanted);
    mpz_init(ways);
    reference_count(ways, &roll->table, from, to);
    subject_chance(wanted, roll, ways);
    if (!mpq_equal(got, wanted))
        subject_fail(roll, "%ld..%ld has chance %Qd, not %Qd", (long)from, (long)to, got, wanted);
    mpq_clear(wanted);
    mpz_clear(ways);
}

/* The first row beyond which less than 10^-9 remains. */
static size_t default_last_row(const subject *roll)
{
    mpz_t left;
    mpz_init(left);
    mpz_mul_ui(left, roll->total, BILLION);
    size_t row = 0;
    for (;; row++) {
        mpz_submul_ui(left, roll->table.rows[row].count, BILLION);
        if (mpz_cmp(left, roll->total) < 0)
            break;
    }
    mpz_clear(left);
    return row;
}

static void compare_whole_table(const cut_table *cut, mpq_t got)
{
    const subject *roll = &cut->roll;
    const bool is_endless = cut->exact_to != INT64_MAX;
    const size_t last = is_endless ? default_last_row(roll) : roll->table.size - 1;
    const int64_t bound = roll->table.rows[last].outcome;
    if (bound > cut->exact_to)
        return;
    ndice_dist *dist = NULL;
    EXPECT(roll, ndice_dist_new(&dist, roll->expr, roll->ctx) == NDICE_OK);
    EXPECT(roll, ndice_dist_size(dist) == last + 1);
    EXPECT(roll, ndice_dist_has_remainder(dist) == is_endless);
    for (size_t row = 0; row <= last; row++) {
        const int64_t outcome = roll->table.rows[row].outcome;
        EXPECT(roll, ndice_dist_outcome(dist, row) == outcome);
        EXPECT(roll, ndice_dist_probability(got, dist, outcome) == NDICE_OK);
        expect_chance(roll, got, outcome, outcome);
    }
    EXPECT(roll, ndice_dist_remainder(got, dist) == NDICE_OK);
    expect_chance(roll, got, bound + 1, INT64_MAX);
    if (is_endless) {
        EXPECT(roll, ndice_dist_probability(got, dist, bound + 1) == NDICE_ERROR_NO_VALUE);
        EXPECT(roll, ndice_dist_total(mpq_numref(got), dist) == NDICE_ERROR_NO_VALUE);
        EXPECT(roll, ndice_dist_count(mpq_numref(got), dist, bound) == NDICE_ERROR_NO_VALUE);
    }
    ndice_dist_free(dist);
}

static int64_t exact_outcome(const cut_table *cut)
{
    const reference_table *table = &cut->roll.table;
    const int64_t end = table->rows[table->size - 1].outcome + 2;
    return random_between(table->rows[0].outcome - 2, cut->exact_to < end ? cut->exact_to : end);
}

static void compare_events(const cut_table *cut, mpq_t got)
{
    const int64_t a = exact_outcome(cut), b = exact_outcome(cut);
    const int64_t events[][2] = {{a, a}, {INT64_MIN, a}, {b, INT64_MAX}, {a < b ? a : b, b}};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        EXPECT(&cut->roll, ndice_event_probability(got, cut->roll.expr, events[i][0], events[i][1],
                                                   cut->roll.ctx) == NDICE_OK);
        expect_chance(&cut->roll, got, events[i][0], events[i][1]);
    }
}

static void expect_row(const subject *roll, ndice_rows *rows, int64_t outcome,
                       ndice_quantity quantity, bool is_remainder)
{
    const int64_t events[][2] = {[NDICE_QUANTITY_PMF] = {outcome, outcome},
                                 [NDICE_QUANTITY_CDF] = {INT64_MIN, outcome},
                                 [NDICE_QUANTITY_SF] = {outcome + 1, INT64_MAX},
                                 [NDICE_QUANTITY_AT_LEAST] = {outcome, INT64_MAX}};
    ndice_row *row = NULL;
    mpq_t got;
    mpq_init(got);
    EXPECT(roll, ndice_rows_next(&row, rows) == NDICE_OK && row);
    EXPECT(roll, ndice_row_outcome(row) == outcome && ndice_row_is_remainder(row) == is_remainder);
    EXPECT(roll, ndice_row_probability(got, row) == NDICE_OK);
    expect_chance(roll, got, events[quantity][0], events[quantity][1]);
    mpq_clear(got);
}

static void compare_range(const cut_table *cut, ndice_quantity quantity)
{
    const subject *roll = &cut->roll;
    const int64_t to = exact_outcome(cut);
    const int64_t from = random_bits() % 2 == 0 ? INT64_MIN : to - random_between(0, 9);
    ndice_query *query = ndice_query_new();
    ndice_query_set_range(query, from, to);
    EXPECT(roll, ndice_query_set_quantity(query, quantity) == NDICE_OK);
    ndice_rows *rows = NULL;
    EXPECT(roll, ndice_rows_new(&rows, roll->expr, query, roll->ctx) == NDICE_OK);
    for (size_t i = 0; i < roll->table.size && roll->table.rows[i].outcome <= to; i++)
        if (roll->table.rows[i].outcome >= from)
            expect_row(roll, rows, roll->table.rows[i].outcome, quantity, false);
    if (quantity == NDICE_QUANTITY_PMF && cut->exact_to != INT64_MAX)
        expect_row(roll, rows, to, NDICE_QUANTITY_SF, true);
    ndice_row *row = NULL;
    EXPECT(roll, ndice_rows_next(&row, rows) == NDICE_OK && !row);
    ndice_rows_free(rows);
    ndice_query_free(query);
}

static void compare_quantile(const cut_table *cut, mpq_t q)
{
    const subject *roll = &cut->roll;
    const reference_row *row = roll->table.rows;
    const int64_t limit = exact_outcome(cut);
    while (row + 1 < roll->table.rows + roll->table.size && row[1].outcome <= limit)
        row++;
    reference_count(mpq_numref(q), &roll->table, INT64_MIN, row->outcome);
    subject_chance(q, roll, mpq_numref(q));
    ndice_stats *stats = NULL;
    int64_t got = 0;
    EXPECT(roll, ndice_stats_new(&stats, roll->expr, roll->ctx) == NDICE_OK);
    EXPECT(roll, ndice_stats_quantile(&got, stats, q) == NDICE_OK && got == row->outcome);
    mpz_sub(mpq_numref(q), mpq_denref(q), mpq_numref(q));
    EXPECT(roll, ndice_stats_upper_quantile(&got, stats, q) == NDICE_OK && got == row->outcome);
    ndice_stats_free(stats);
}

static bool try_formula(const formula *source)
{
    cut_table cut = {0};
    reference_table table = cut_off(&cut.exact_to, source, DEEP_CUT);
    if (table.size == 0)
        table = cut_off(&cut.exact_to, source, SHALLOW_CUT);
    if (table.size == 0)
        return false;
    const model named = {.text = source->text};
    subject_open(&cut.roll, &named, table);
    mpq_t scratch;
    mpq_init(scratch);
    compare_whole_table(&cut, scratch);
    compare_events(&cut, scratch);
    compare_range(&cut, NDICE_QUANTITY_PMF);
    compare_range(&cut, (ndice_quantity)random_between(1, NDICE_QUANTITY_AT_LEAST));
    compare_quantile(&cut, scratch);
    mpq_clear(scratch);
    subject_close(&cut.roll);
    return true;
}

START_TEST(endless_dice_match_brute_force)
{
    for (int done = 0; done < trials(60);) {
        formula *source = formula_random_endless(_i);
        done += try_formula(source);
        formula_free(source);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, endless_dice_match_brute_force, 0, 3);
}
