/* Works out every line before any is written, so that a failure prints nothing. */
#include "stats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const job *work;
    ndice_stats *stats[MAX_EXPRESSIONS];
    stat_line *lines;
    size_t count;
    char left_out[128]; /* the names, between commas */
    char reason[1024];  /* for the first of them */
} summary;

static void clear_line(stat_line *line)
{
    ndice_text_free(line->level);
    for (size_t i = 0; i < MAX_EXPRESSIONS; i++) {
        ndice_text_free(line->values[i].exact);
        ndice_text_free(line->values[i].decimal);
    }
    *line = (stat_line){0};
}

static ndice_status find_statistic(stat_value *value, ndice_stats *stats, ndice_statistic statistic,
                                   const options *chosen)
{
    mpq_t exact;
    mpq_init(exact);
    ndice_status status = ndice_stats_value(exact, stats, statistic);
    if (status == NDICE_OK)
        status = ndice_format_fraction(&value->exact, exact);
    mpq_clear(exact);
    if (status != NDICE_OK && status != NDICE_ERROR_NO_VALUE)
        return status;
    return ndice_format_statistic(&value->decimal, stats, statistic, chosen->digits,
                                  chosen->rounding);
}

static ndice_status add_statistic(summary *self, ndice_statistic statistic)
{
    stat_line *line = &self->lines[self->count++];
    line->name = ndice_statistic_name(statistic);
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < self->work->rolls->count && status == NDICE_OK; i++)
        status = find_statistic(&line->values[i], self->stats[i], statistic, self->work->chosen);
    return status;
}

static ndice_status format_outcome(stat_value *value, int64_t outcome, const options *chosen)
{
    mpq_t exact;
    mpq_init(exact);
    mpq_set_si(exact, outcome, 1);
    ndice_status status = ndice_format_fraction(&value->exact, exact);
    if (status == NDICE_OK)
        status = ndice_format_decimal(&value->decimal, exact, chosen->digits, chosen->rounding);
    mpq_clear(exact);
    return status;
}

static ndice_status add_quantile(summary *self, quantile_request request)
{
    stat_line *line = &self->lines[self->count++];
    line->name = request.is_upper ? "upper-quantile" : "quantile";
    mpq_t level;
    mpq_init(level);
    ndice_status status = ndice_number_parse(level, request.level, self->work->ctx);
    if (status == NDICE_OK)
        status = ndice_format_fraction(&line->level, level);
    for (size_t i = 0; i < self->work->rolls->count && status == NDICE_OK; i++) {
        int64_t outcome = 0;
        status = (request.is_upper ? ndice_stats_upper_quantile
                                   : ndice_stats_quantile)(&outcome, self->stats[i], level);
        if (status == NDICE_OK)
            status = format_outcome(&line->values[i], outcome, self->work->chosen);
        else if (status == NDICE_ERROR_NO_VALUE)
            status = NDICE_OK;
    }
    mpq_clear(level);
    return status;
}

static void leave_out_last_line(summary *self)
{
    stat_line *line = &self->lines[--self->count];
    const size_t used = strlen(self->left_out);
    if (used == 0)
        (void)snprintf(self->reason, sizeof self->reason, "%s", ndice_ctx_error(self->work->ctx));
    (void)snprintf(self->left_out + used, sizeof self->left_out - used, "%s%s", used ? ", " : "",
                   line->name);
    clear_line(line);
}

/* One that is out of reach does not hold back the others. */
static ndice_status add_default_lines(summary *self)
{
    ndice_status status = NDICE_OK;
    for (ndice_statistic each = NDICE_STATISTIC_MIN; each <= NDICE_STATISTIC_MODE; each++) {
        status = add_statistic(self, each);
        if (status == NDICE_ERROR_NO_METHOD || status == NDICE_ERROR_LIMIT)
            leave_out_last_line(self);
        else if (status != NDICE_OK)
            return status;
    }
    return self->count > 0 ? NDICE_OK : status;
}

static ndice_status add_lines(summary *self)
{
    const job *work = self->work;
    const stats_options *asked = &work->chosen->stats;
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < work->rolls->count && status == NDICE_OK; i++)
        status = ndice_stats_new(&self->stats[i], work->rolls->at[i], work->ctx);
    if (status == NDICE_OK && asked->show.count + asked->quantile_count == 0)
        return add_default_lines(self);
    for (size_t i = 0; i < asked->show.count && status == NDICE_OK; i++)
        status = add_statistic(self, (ndice_statistic)asked->show.at[i]);
    for (size_t i = 0; i < asked->quantile_count && status == NDICE_OK; i++)
        status = add_quantile(self, asked->quantiles[i]);
    return status;
}

static exit_code answer(job *work)
{
    const size_t most = NDICE_STATISTIC_MODE + 1 + work->chosen->stats.quantile_count;
    summary self = {.work = work, .lines = calloc(most, sizeof *self.lines)};
    if (!self.lines)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    ndice_status status = add_lines(&self);
    if (status == NDICE_OK)
        status = write_stats(work, self.lines, self.count);
    const exit_code code = report_answer(work, status);
    if (status == NDICE_OK && *self.left_out)
        fail(code, "left out %s: %s", self.left_out, self.reason);
    for (size_t i = 0; i < self.count; i++)
        clear_line(&self.lines[i]);
    free(self.lines);
    for (size_t i = 0; i < work->rolls->count; i++)
        ndice_stats_free(self.stats[i]);
    return code;
}

exit_code run_stats(const options *chosen)
{
    return run_job(chosen, answer);
}
