/* ndice stats: chooses the lines. */
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "job.h"

static ndice_status add_quantile(const job *work, quantile_request request)
{
    mpq_t level;
    mpq_init(level);
    ndice_status status = ndice_number_parse(level, request.level, work->ctx);
    if (status == NDICE_OK)
        status = ndice_document_add_quantile(work->document, level, request.is_upper);
    mpq_clear(level);
    return status;
}

/* One that is out of reach does not hold back the others. The note is about the first such case. */
static ndice_status add_default_lines(job *work)
{
    char left_out[128] = "";
    char reason[sizeof work->note - 2 * sizeof left_out] = "";
    ndice_status status = NDICE_OK;
    bool has_line = false;
    for (ndice_statistic each = NDICE_STATISTIC_MIN; each <= NDICE_STATISTIC_MODE; each++) {
        status = ndice_document_add_statistic(work->document, each);
        has_line |= status == NDICE_OK;
        if (status == NDICE_OK)
            continue;
        if (status != NDICE_ERROR_NO_METHOD && status != NDICE_ERROR_LIMIT)
            return status;
        const size_t used = strlen(left_out);
        if (used == 0)
            (void)snprintf(reason, sizeof reason, "%s", ndice_ctx_error(work->ctx));
        (void)snprintf(left_out + used, sizeof left_out - used, "%s%s", used ? ", " : "",
                       ndice_statistic_name(each));
    }
    char place[48] = "";
    if (work->chosen->sweep)
        (void)snprintf(place, sizeof place, ", first at n = %lld", (long long)work->n);
    if (*left_out && !*work->note)
        (void)snprintf(work->note, sizeof work->note, "left out %s%s: %s", left_out, place, reason);
    return has_line ? NDICE_OK : status;
}

static ndice_status add_lines(job *work)
{
    const stats_options *asked = &work->chosen->stats;
    if (asked->show.count + asked->quantile_count == 0)
        return work->format == NDICE_FORMAT_SVG
                   ? ndice_document_add_statistic(work->document, NDICE_STATISTIC_MEAN)
                   : add_default_lines(work);
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < asked->show.count && status == NDICE_OK; i++)
        status = ndice_document_add_statistic(work->document, (ndice_statistic)asked->show.at[i]);
    for (size_t i = 0; i < asked->quantile_count && status == NDICE_OK; i++)
        status = add_quantile(work, asked->quantiles[i]);
    return status;
}

exit_code run_stats(const options *chosen)
{
    if (chosen->format == NDICE_FORMAT_SVG && !chosen->sweep)
        return fail(EXIT_BAD_INPUT,
                    "--format svg draws a statistic against n, so it needs --sweep");
    return run_job(chosen, COMMAND_STATS, add_lines, NULL);
}
