/* Works out one statistic of every roll as text, and adds it to a document as a whole line. */
#include <stdlib.h>
#include <string.h>

#include "render/document.h"

/* For a value that is not exact, and is only drawn. */
static const nd_style CHART_STYLE = {9, NDICE_ROUND_EVEN};

static ndice_status open_stats(ndice_document *document)
{
    ND_TRY(nd_document_hold(document, ND_HOLDS_STATISTICS));
    if (document->format == NDICE_FORMAT_SVG && !nd_is_sweep(document))
        return ND_FAIL(document->ctx, NDICE_ERROR_INPUT,
                       "a chart of statistics is a line against n, so it needs a sweep");
    if (document->format == NDICE_FORMAT_SVG)
        document->query.style = CHART_STYLE;
    for (size_t i = 0; i < document->roll_count; i++)
        if (!document->stats[i])
            ND_TRY(ndice_roll_stats(&document->stats[i], document->rolls[i], document->ctx));
    return NDICE_OK;
}

/* Adds the line if it is whole, and releases it. */
static ndice_status add_line(ndice_document *document, nd_statistic_line *line, ndice_status status)
{
    if (status == NDICE_OK)
        status = document->calls->add_statistic(document, line);
    free(line->level);
    for (size_t i = 0; i < document->roll_count; i++) {
        free(line->of[i].exact);
        free(line->of[i].decimal);
    }
    return status == NDICE_ERROR_MEMORY ? ND_OUT_OF_MEMORY(document->ctx) : status;
}

static ndice_status find_statistic(nd_statistic_text *text, ndice_stats *stats,
                                   ndice_statistic statistic, nd_style style)
{
    mpq_t exact;
    mpq_init(exact);
    ndice_status status = ndice_stats_value(exact, stats, statistic);
    if (status == NDICE_OK)
        status = ndice_format_fraction(&text->exact, exact);
    mpq_clear(exact);
    /* With no method for the exact value, bounds may still settle the rounded one. */
    if (status != NDICE_OK && status != NDICE_ERROR_NO_VALUE && status != NDICE_ERROR_NO_METHOD)
        return status;
    return ndice_format_statistic(&text->decimal, stats, statistic, style.digits, style.rule);
}

ndice_status ndice_document_add_statistic(ndice_document *document, ndice_statistic statistic)
{
    nd_statistic_line line = {.name = ndice_statistic_name(statistic)};
    ndice_status status = open_stats(document);
    for (size_t i = 0; i < document->roll_count && status == NDICE_OK; i++)
        status = find_statistic(&line.of[i], document->stats[i], statistic, document->query.style);
    return add_line(document, &line, status);
}

static ndice_status find_quantile(nd_statistic_text *text, ndice_stats *stats, const mpq_t q,
                                  bool is_upper, nd_style style)
{
    int64_t outcome = 0;
    ndice_status status =
        (is_upper ? ndice_stats_upper_quantile : ndice_stats_quantile)(&outcome, stats, q);
    if (status == NDICE_ERROR_NO_VALUE) {
        /* Only the levels at the two ends can lie past every outcome. */
        const bool is_least = is_upper == (mpq_sgn(q) > 0);
        text->decimal = strdup(is_least ? "-inf" : "inf");
        return text->decimal ? NDICE_OK : NDICE_ERROR_MEMORY;
    }
    mpq_t exact;
    mpq_init(exact);
    mpq_set_si(exact, outcome, 1);
    if (status == NDICE_OK)
        status = ndice_format_fraction(&text->exact, exact);
    if (status == NDICE_OK)
        status = ndice_format_decimal(&text->decimal, exact, style.digits, style.rule);
    mpq_clear(exact);
    return status;
}

ndice_status ndice_document_add_quantile(ndice_document *document, const mpq_t q, bool is_upper)
{
    nd_statistic_line line = {.name = is_upper ? "upper-quantile" : "quantile"};
    ndice_status status = open_stats(document);
    if (status == NDICE_OK)
        status = ndice_format_fraction(&line.level, q);
    for (size_t i = 0; i < document->roll_count && status == NDICE_OK; i++)
        status = find_quantile(&line.of[i], document->stats[i], q, is_upper, document->query.style);
    return add_line(document, &line, status);
}
