#include <stdarg.h> /* before gmp.h, which then declares its va_list calls */

#include "plan/compare.h"

#include <stdlib.h>

#include "support/harness.h"

void subject_open(subject *out, const model *source, reference_table table)
{
    *out = (subject){.source = source, .table = table, .ctx = ndice_ctx_new()};
    mpz_init(out->total);
    reference_count(out->total, &table, INT64_MIN, INT64_MAX);
    EXPECT(out, ndice_expr_parse(&out->expr, source->text, out->ctx) == NDICE_OK);
}

void subject_close(subject *sum)
{
    reference_table_clear(&sum->table);
    mpz_clear(sum->total);
    ndice_expr_free(sum->expr);
    ndice_ctx_free(sum->ctx);
}

static bool may_decline(const subject *sum)
{
    return sum->method != NDICE_METHOD_AUTO && sum->method != NDICE_METHOD_CONVOLVE &&
           !sum->source->is_fair;
}

/* A forced recurrence steps through the gaps between far faces, so tight limits cut it short. */
void subject_use(subject *sum, ndice_method method)
{
    sum->method = method;
    ndice_ctx_set_max_work(sum->ctx, may_decline(sum) ? 1 : 0);
    ndice_ctx_set_max_memory(sum->ctx, may_decline(sum) ? 1 << 25 : 0);
    ASSERT_OK(ndice_ctx_set_method(sum->ctx, method));
}

void subject_fail(const subject *sum, const char *format, ...)
{
    char fault[1000];
    va_list arguments;
    va_start(arguments, format);
    gmp_vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    ck_abort_msg("%.1000s by %s: %s (last error: %s)", sum->source->text,
                 ndice_method_name(sum->method), fault, ndice_ctx_error(sum->ctx));
    abort();
}

bool subject_answers(const subject *sum, ndice_status status)
{
    const bool is_too_long = status == NDICE_ERROR_LIMIT && sum->method == NDICE_METHOD_RECURRENCE;
    const bool has_declined = status == NDICE_ERROR_NO_METHOD || is_too_long;
    if (status != NDICE_OK && !(has_declined && may_decline(sum)))
        subject_fail(sum, "%s", ndice_status_text(status));
    return status == NDICE_OK;
}

int64_t subject_random_outcome(const subject *sum)
{
    const int64_t last = (int64_t)sum->table.size - 1;
    const int64_t rows[] = {0, last, last / 2, random_between(0, last), random_between(0, last)};
    const int64_t outcome = sum->table.rows[rows[random_bits() % 5]].outcome;
    return outcome + (random_bits() % 2 == 0 ? 0 : random_between(-3, 3));
}

void subject_random_range(const subject *sum, int64_t *from, int64_t *to)
{
    const int64_t one = subject_random_outcome(sum);
    const int64_t other = random_bits() % 4 == 0 ? one : subject_random_outcome(sum);
    *from = one < other ? one : other;
    *to = one < other ? other : one;
    if (random_bits() % 3 == 0)
        *from = INT64_MIN;
    if (random_bits() % 3 == 0)
        *to = INT64_MAX;
}

void subject_chance(mpq_t chance, const subject *sum, const mpz_t count)
{
    mpq_set_num(chance, count);
    mpq_set_den(chance, sum->total);
    mpq_canonicalize(chance);
}

/* Whether these are the ways and the chance, in lowest terms, of the range. */
static bool is_event(const subject *sum, int64_t from, int64_t to, const mpz_t count,
                     const mpq_t chance)
{
    mpz_t ways;
    mpq_t wanted;
    mpz_init(ways);
    mpq_init(wanted);
    reference_count(ways, &sum->table, from, to);
    subject_chance(wanted, sum, ways);
    const bool agrees = mpz_cmp(count, ways) == 0 && mpq_equal(chance, wanted);
    mpz_clear(ways);
    mpq_clear(wanted);
    return agrees;
}

static void compare_outcome(const subject *sum, const ndice_dist *dist, int64_t outcome)
{
    mpz_t count;
    mpq_t chance;
    mpz_init_set_si(count, -1);
    mpq_init(chance);
    EXPECT(sum, ndice_dist_count(count, dist, outcome) == NDICE_OK);
    EXPECT(sum, ndice_dist_probability(chance, dist, outcome) == NDICE_OK);
    if (!is_event(sum, outcome, outcome, count, chance))
        subject_fail(sum, "the table at %ld has %Zd ways, chance %Qd", (long)outcome, count,
                     chance);
    mpz_clear(count);
    mpq_clear(chance);
}

void compare_table(const subject *sum)
{
    ndice_dist *dist = NULL;
    if (!subject_answers(sum, ndice_dist_new(&dist, sum->expr, sum->ctx)))
        return;
    mpz_t total;
    mpz_init(total);
    EXPECT(sum, ndice_dist_total(total, dist) == NDICE_OK && mpz_cmp(total, sum->total) == 0);
    EXPECT(sum, ndice_dist_size(dist) == sum->table.size);
    for (size_t row = 0; row < sum->table.size; row++) {
        EXPECT(sum, ndice_dist_outcome(dist, row) == sum->table.rows[row].outcome);
        compare_outcome(sum, dist, sum->table.rows[row].outcome);
    }
    EXPECT(sum, ndice_dist_outcome(dist, sum->table.size) == INT64_MAX);
    for (int i = 0; i < 10; i++)
        compare_outcome(sum, dist, subject_random_outcome(sum));
    compare_outcome(sum, dist, INT64_MIN);
    compare_outcome(sum, dist, INT64_MAX);
    mpz_clear(total);
    ndice_dist_free(dist);
}

void compare_random_event(const subject *sum)
{
    int64_t from = 0, to = 0;
    subject_random_range(sum, &from, &to);
    mpz_t count;
    mpq_t chance;
    mpz_init_set_si(count, -1);
    mpq_init(chance);
    if (subject_answers(sum, ndice_event_count(count, sum->expr, from, to, sum->ctx))) {
        EXPECT(sum, ndice_event_probability(chance, sum->expr, from, to, sum->ctx) == NDICE_OK);
        if (!is_event(sum, from, to, count, chance))
            subject_fail(sum, "%ld..%ld has %Zd ways, chance %Qd", (long)from, (long)to, count,
                         chance);
    }
    mpz_clear(count);
    mpq_clear(chance);
}
