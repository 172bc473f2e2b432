/* Gathers the curves of a chart, and chooses the part of them to draw. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/side_by_side.h"

enum {
    MAX_UNTRIMMED_ROWS = 40
};

void nd_chart_clear(nd_chart *chart)
{
    for (size_t i = 0; i < chart->count; i++) {
        free(chart->curves[i].name);
        free(chart->curves[i].points);
    }
}

static void note_x(nd_chart *chart, int64_t x)
{
    if (chart->x_count++ == 0) {
        chart->first = chart->last = x;
        chart->whole = (nd_event){x, x};
    }
    chart->stride = nd_common_stride(chart->stride, chart->first, x);
    chart->first = ND_MIN(chart->first, x);
    chart->last = ND_MAX(chart->last, x);
    nd_widen(&chart->whole, x, x);
}

/* The curve takes its name from the buffer. */
static ndice_status new_curve(ndice_document *document, nd_curve_kind kind, ndice_buffer *name)
{
    nd_chart *chart = &document->chart;
    if (chart->count == ND_LENGTH(chart->curves)) {
        nd_buffer_release(name);
        return ND_FAIL(document->ctx, NDICE_ERROR_LIMIT, "a chart is past the limit of %d curves",
                       NDICE_MAX_ROLLS);
    }
    nd_curve *curve = &chart->curves[chart->count++];
    curve->kind = kind;
    return nd_buffer_take(&curve->name, name);
}

/* One value of a sweep: a statistic's, or with a NULL line an event's. */
static ndice_status add_against_n(ndice_document *document, const nd_statistic_line *line,
                                  size_t roll, double value)
{
    nd_chart *chart = &document->chart;
    if (chart->next_curve == chart->count) {
        ndice_buffer name = {0};
        if (line)
            nd_buffer_add_format(&name, "%s%s%s of ", line->name, line->level ? " " : "",
                                 line->level ? line->level : "");
        nd_buffer_add_text(&name, document->names[roll]);
        ND_TRY(new_curve(document, ND_CURVE_AGAINST_N, &name));
    }
    if (chart->next_curve == 0)
        note_x(chart, document->n);
    return nd_curve_add(&chart->curves[chart->next_curve++], (nd_curve_point){document->n, value});
}

static ndice_status add_statistic(ndice_document *document, const nd_statistic_line *line)
{
    mpq_t number;
    mpq_init(number);
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < document->roll_count && status == NDICE_OK; i++) {
        const nd_statistic_text *text = &line->of[i];
        double value = NAN;
        if (strpbrk(text->decimal, "0123456789")) {
            const bool is_short = text->exact && strlen(text->exact) < 1000; /* so quick to read */
            status = ndice_number_parse(number, is_short ? text->exact : text->decimal, NULL);
            value = mpq_get_d(number);
        }
        if (status == NDICE_OK)
            status = add_against_n(document, line, i, isfinite(value) ? value : NAN);
    }
    mpq_clear(number);
    return status;
}

/* The tables of a sweep lie over one another, each with a curve of its own. */
static ndice_status new_table_curves(ndice_document *document)
{
    const ndice_query *query = &document->query;
    const bool is_pmf = query->is_event || query->quantity == NDICE_QUANTITY_PMF;
    for (size_t i = 0; i < document->roll_count; i++) {
        ndice_buffer name = {0};
        if (nd_is_sweep(document))
            nd_buffer_add_format(&name, "n = %lld: ", (long long)document->n);
        nd_buffer_add_text(&name, document->names[i]);
        ND_TRY(new_curve(document, is_pmf ? ND_CURVE_PMF : ND_CURVE_CUMULATIVE, &name));
    }
    return NDICE_OK;
}

static ndice_status gather_rows(ndice_document *document, nd_side_by_side *source)
{
    nd_chart *chart = &document->chart;
    const bool is_against_n = nd_is_sweep(document) && source->query.is_event;
    nd_curve *curves = chart->curves + chart->count;
    if (!is_against_n)
        ND_TRY(new_table_curves(document));
    for (;;) {
        ND_TRY(nd_side_by_side_next(source));
        if (!source->lead)
            return NDICE_OK;
        const bool is_remainder = ndice_row_is_remainder(source->lead);
        nd_curve_point next = {source->query.is_event ? 0 : ndice_row_outcome(source->lead), 0};
        if (!is_remainder && !is_against_n)
            note_x(chart, next.x);
        for (size_t i = 0; i < document->roll_count; i++) {
            ND_TRY(ndice_row_double(&next.y, source->rows[i]));
            if (is_remainder) {
                curves[i].has_remainder = true;
                curves[i].remainder = next;
            } else {
                ND_TRY(is_against_n ? add_against_n(document, NULL, i, next.y)
                                    : nd_curve_add(&curves[i], next));
            }
        }
    }
}

static ndice_status add_rows(ndice_document *document)
{
    ndice_query query;
    nd_event whole;
    ND_TRY(nd_shared_query(&query, document));
    ND_TRY(nd_narrow_to_mass(&query, &whole, document));
    nd_side_by_side source;
    ndice_status status = nd_side_by_side_open(&source, document, &query);
    if (status == NDICE_OK)
        status = gather_rows(document, &source);
    nd_side_by_side_close(&source);
    nd_widen(&document->chart.whole, document->lower.digits ? INT64_MAX : whole.at_least,
             document->upper.digits ? INT64_MIN : whole.at_most);
    return status;
}

static int compare_x(const void *one, const void *other)
{
    return ND_COMPARE(((const nd_curve_point *)one)->x, ((const nd_curve_point *)other)->x);
}

/* A long table is cut down to where its mass is, but an end that the user gave stays. */
static void choose_range(ndice_document *document)
{
    nd_chart *chart = &document->chart;
    const bool is_long =
        document->content == ND_HOLDS_TABLES && chart->x_count > MAX_UNTRIMMED_ROWS;
    nd_event mass = {INT64_MAX, INT64_MIN};
    for (nd_curve *curve = chart->curves; curve < chart->curves + chart->count; curve++) {
        chart->peak = fmax(chart->peak, curve->peak);
        if (is_long)
            nd_curve_trim(curve);
        if (curve->count == 0)
            continue;
        if (curve->kind == ND_CURVE_AGAINST_N)
            qsort(curve->points, curve->count, sizeof *curve->points, compare_x);
        nd_widen(&mass, curve->points[0].x, curve->points[curve->count - 1].x);
        for (size_t i = 0; i < curve->count; i++)
            chart->trough = fmin(chart->trough, curve->points[i].y);
    }
    const bool may_cut = is_long && mass.at_least < mass.at_most;
    chart->low = may_cut && !document->lower.digits ? mass.at_least : chart->first;
    chart->high = may_cut && !document->upper.digits ? mass.at_most : chart->last;
    chart->stride += chart->stride == 0;
}

static ndice_status end_section(ndice_document *document, bool is_last)
{
    document->chart.next_curve = 0;
    if (!is_last)
        return NDICE_OK;
    choose_range(document);
    ndice_buffer svg = {0};
    nd_draw_svg(&svg, document);
    return nd_document_send_buffer(document, &svg);
}

const nd_format_calls nd_chart_calls = {add_rows, add_statistic, end_section};
