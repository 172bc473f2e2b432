/* Finds what would work in place of a refused job, by estimating variants of it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/context.h"
#include "job.h"

/* A refusal must come within a second, and one estimate of a vast expression is slow. */
static const clock_t MAX_PROBING = CLOCKS_PER_SEC / 2;

/* Past a year, --force is no remedy. */
static const uint64_t MAX_FORCED_SECONDS = 31557600;

enum {
    WINDOW_WIDTH = 10
};

static ndice_estimate *probe(ndice_roll *roll, const question *variant, ndice_ctx *ctx)
{
    ndice_estimate *estimate = NULL;
    ndice_query *query = NULL;
    if (!ctx || clock() > MAX_PROBING)
        return NULL;
    ndice_ctx probing = *ctx;
    probing.wants_likely_sizes = true;
    const bool is_found = question_query(&query, variant) == NDICE_OK &&
                          ndice_roll_estimate(&estimate, roll, query, &probing) == NDICE_OK;
    ndice_query_free(query);
    return is_found ? estimate : NULL;
}

static bool is_admitted(const job *work, const question *variant, const options *limits)
{
    ndice_ctx *ctx = options_context(limits);
    if (ctx && limits->force && !work->chosen->force)
        ndice_ctx_set_max_work(ctx, MAX_FORCED_SECONDS);
    bool admitted = true;
    for (size_t i = 0; i < work->rolls.count && admitted; i++) {
        ndice_estimate *estimate = probe(work->rolls.at[i], variant, ctx);
        admitted = estimate && ndice_estimate_admit(estimate, ctx) == NDICE_OK;
        ndice_estimate_free(estimate);
    }
    ndice_ctx_free(ctx);
    return admitted;
}

static bool may_have_rows(const job *work, int64_t low, int64_t high)
{
    const question window = {.low = low, .high = high, .digits = 1};
    bool may = false;
    for (size_t i = 0; i < work->rolls.count && !may; i++) {
        ndice_estimate *estimate = probe(work->rolls.at[i], &window, work->ctx);
        may = !estimate || ndice_estimate_rows(estimate) > 0;
        ndice_estimate_free(estimate);
    }
    return may;
}

static int64_t midpoint(int64_t low, int64_t high)
{
    return low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
}

/* The first outcome in low..high, by bisection; or the last, with a sign of -1. */
static int64_t outermost_outcome(const job *work, int64_t low, int64_t high, int sign)
{
    int64_t near = sign > 0 ? low : -high;
    int64_t far = sign > 0 ? high : -low;
    while (near < far) {
        const int64_t middle = midpoint(near, far);
        if (sign > 0 ? may_have_rows(work, near, middle) : may_have_rows(work, -middle, -near))
            far = middle;
        else
            near = middle + 1;
    }
    return sign * near;
}

static void suggest(const char *flags, const char *more_flags, const char *effect)
{
    (void)fprintf(stderr, "  try %s%s (%s)\n", flags, more_flags, effect);
}

static question rounded(const job *work, question asked)
{
    /* A chart ignores --show, and residues have no decimals. */
    if (work->format != NDICE_FORMAT_SVG && asked.modulus == 0)
        asked.columns = (column_list){{NDICE_COLUMN_DECIMAL}, 1};
    return asked;
}

static bool suggest_variant(const job *work, question variant, const char *flags,
                            const char *effect)
{
    const bool as_it_is = is_admitted(work, &variant, work->chosen);
    variant = rounded(work, variant);
    if (!as_it_is && !is_admitted(work, &variant, work->chosen))
        return false;
    suggest(flags, as_it_is ? "" : " --show decimal", effect);
    return true;
}

static bool suggest_window(const job *work, int64_t start)
{
    question window = work->asked;
    window.low = start;
    window.high = start + WINDOW_WIDTH - 1;
    char flags[64];
    (void)snprintf(flags, sizeof flags, "--from %" PRId64 " --to %" PRId64, window.low,
                   window.high);
    return suggest_variant(work, window, flags, "fewer rows");
}

/* An outcome that cannot occur costs nothing, so the examples must be ones that can. */
static void suggest_fewer_rows(const job *work)
{
    /* A pool is worked out whole, so its estimate has rows even for a range that holds none. */
    if (may_have_rows(work, INT64_MIN, -NDICE_MAX_OUTCOME - 1))
        return;
    const question *asked = &work->asked;
    const int64_t low = asked->low > -NDICE_MAX_OUTCOME ? asked->low : -NDICE_MAX_OUTCOME;
    const int64_t high = asked->high < NDICE_MAX_OUTCOME ? asked->high : NDICE_MAX_OUTCOME;
    const int64_t first = outermost_outcome(work, low, high, 1);
    const int64_t last = outermost_outcome(work, first, high, -1);
    const int64_t middle = outermost_outcome(work, midpoint(first, last), last, 1);

    question event = *asked;
    event.is_event = true;
    event.piece = (shard){0};
    event.low = event.high = middle;
    char flags[32];
    (void)snprintf(flags, sizeof flags, "--at %" PRId64, middle);
    suggest_variant(work, event, flags, "one event");
    if (!suggest_window(work, middle))
        suggest_window(work, first);
}

static bool has_endless_roll(const job *work)
{
    for (size_t i = 0; i < work->rolls.count; i++)
        if (ndice_roll_is_endless(work->rolls.at[i]))
            return true;
    return false;
}

/* An explosion is worked out as far as --to, so the greatest power of ten that fits is offered. */
static void suggest_nearer_end(const job *work)
{
    if (!has_endless_roll(work) || !work->chosen->to.option)
        return;
    question shorter = work->asked;
    int64_t best = 0;
    for (shorter.high = 10;
         shorter.high < work->asked.high && shorter.high <= NDICE_MAX_OUTCOME / 10 &&
         is_admitted(work, &shorter, work->chosen);
         shorter.high *= 10)
        best = shorter.high;
    if (best == 0 || best < shorter.low || !may_have_rows(work, shorter.low, best))
        return;
    char flags[32];
    (void)snprintf(flags, sizeof flags, "--to %" PRId64, best);
    suggest(flags, "", "a shorter table");
}

static double reachable_bytes(void)
{
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    return getrlimit(RLIMIT_AS, &addresses) == 0 ? fmin(installed, (double)addresses.rlim_cur)
                                                 : installed;
}

/* More memory is worth suggesting only if the process can have it. */
static void suggest_higher_limits(const job *work)
{
    double mebibytes = 0;
    for (size_t i = 0; i < work->rolls.count; i++) {
        ndice_estimate *estimate = probe(work->rolls.at[i], &work->asked, work->ctx);
        if (!estimate)
            return;
        mebibytes = fmax(mebibytes, ceil(ndice_estimate_memory_bytes(estimate) / 0x1p20));
        ndice_estimate_free(estimate);
    }

    options limits = *work->chosen;
    limits.force = true;
    if (is_admitted(work, &work->asked, &limits)) {
        suggest("--force", "", "no limit on work");
        return;
    }
    if (!(mebibytes * 0x1p20 <= reachable_bytes()))
        return;
    limits.max_memory = (uint64_t)mebibytes << 20;
    if (!is_admitted(work, &work->asked, &limits))
        return;
    limits.force = work->chosen->force;
    char flags[48];
    (void)snprintf(flags, sizeof flags, "--max-memory %.0fM", mebibytes);
    suggest(flags, is_admitted(work, &work->asked, &limits) ? "" : " --force",
            "if that much is free");
}

static void suggest_other_means(const job *work)
{
    options any_method = *work->chosen;
    any_method.method = NDICE_METHOD_AUTO;
    if (work->chosen->method != NDICE_METHOD_AUTO && is_admitted(work, &work->asked, &any_method))
        suggest("--method auto", "", "the cheapest method");
    const question decimals = rounded(work, work->asked);
    if (is_admitted(work, &decimals, work->chosen))
        suggest("--show decimal", "", "rounded figures only");
    suggest_higher_limits(work);
}

void suggest_alternatives(const job *work)
{
    /* The estimate did not foresee this refusal, so it cannot vouch for a variant either. */
    if (is_admitted(work, &work->asked, work->chosen))
        return;
    /* Nor can it for an endless table that must go as far as the others beside it. */
    if (work->rolls.count == 1 || work->asked.is_event || work->asked.high < INT64_MAX ||
        !has_endless_roll(work))
        suggest_other_means(work);
    if (work->asked.is_event || ndice_roll_width(work->rolls.at[0]) > 1)
        return;
    suggest_nearer_end(work);
    suggest_fewer_rows(work);
}
