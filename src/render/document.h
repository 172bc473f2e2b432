/* A document while it is written, and what each of its formats must do. */
#ifndef ND_RENDER_DOCUMENT_H
#define ND_RENDER_DOCUMENT_H

#include "base/context.h"
#include "base/integers.h"
#include "plan/query.h"
#include "render/chart.h"
#include "render/table_layout.h"

/* One end of the event or of the range of rows, as it is written. */
typedef struct {
    char *digits;  /* NULL for an open end */
    char *formula; /* NULL unless it varies with n */
} nd_written_bound;

/* The cost of all the rolls and sections. The method is that of the slowest. */
typedef struct {
    double rows, output_bytes, memory_bytes, seconds, slowest;
    ndice_method method;
} nd_document_cost;

typedef enum {
    ND_HOLDS_NOTHING,
    ND_HOLDS_TABLES,
    ND_HOLDS_EVENTS,
    ND_HOLDS_STATISTICS
} nd_content;

typedef struct nd_format_calls nd_format_calls;

struct ndice_document {
    ndice_format format;
    const nd_format_calls *calls;
    unsigned flags;
    ndice_sink_fn sink;
    void *sink_data;
    ndice_ctx *ctx;

    /* The same in every section. Names and formulas are printable ASCII with no quotation mark or
     * backslash, so only SVG has to escape them. */
    char *names[NDICE_MAX_ROLLS];
    size_t roll_count;
    nd_content content;
    ndice_column columns[ND_MAX_COLUMNS];
    size_t column_count;
    size_t result_count; /* in a row's outcome; 0 until rows are added */

    /* The section at hand. */
    int64_t n;
    ndice_roll *rolls[NDICE_MAX_ROLLS];
    ndice_stats *stats[NDICE_MAX_ROLLS]; /* opened at need */
    ndice_query query;
    nd_written_bound lower, upper;

    ndice_buffer held; /* records, or a table's cells, that the sink has not had yet */
    bool is_started;   /* the sink has had the opening */
    bool is_finished;
    nd_table_layout table;
    nd_chart chart;
    nd_document_cost cost;
};

typedef struct {
    char *exact;   /* NULL if it is irrational, unbounded, undefined or not known */
    char *decimal; /* or "inf", "-inf" or "nan" */
} nd_statistic_text;

/* One statistic of every roll. */
typedef struct {
    const char *name;
    char *level; /* a quantile's Q as a fraction; otherwise NULL */
    nd_statistic_text of[NDICE_MAX_ROLLS];
} nd_statistic_line;

struct nd_format_calls {
    ndice_status (*add_rows)(ndice_document *document);
    ndice_status (*add_statistic)(ndice_document *document, const nd_statistic_line *line);
    ndice_status (*end_section)(ndice_document *document, bool is_last);
};

extern const nd_format_calls nd_record_calls, nd_table_calls, nd_chart_calls, nd_estimate_calls;

static inline bool nd_is_sweep(const ndice_document *document)
{
    return (document->flags & NDICE_DOCUMENT_SWEEP) != 0;
}

/* The fields that say which row or statistic a line is. */
static inline size_t nd_key_count(const ndice_document *document)
{
    return document->content == ND_HOLDS_TABLES ? document->result_count
                                                : document->content == ND_HOLDS_STATISTICS;
}

static inline void nd_add_key_name(ndice_buffer *to, const ndice_document *document, size_t key)
{
    nd_buffer_add_text(to, document->content == ND_HOLDS_TABLES ? "outcome" : "name");
    if (nd_key_count(document) > 1)
        nd_buffer_add_integer(to, (int64_t)key + 1);
}

static inline const char *nd_bound_text(nd_written_bound bound)
{
    return bound.formula ? bound.formula : bound.digits;
}

/* Fails if the document has no section yet, or holds something else. */
ndice_status nd_document_hold(ndice_document *document, nd_content content);

/* A sink that asks to stop gives NDICE_ERROR_CANCELLED. */
ndice_status nd_document_send(const ndice_document *document, const char *text, size_t length);

/* The same for a buffer, which is then released. */
ndice_status nd_document_send_buffer(const ndice_document *document, ndice_buffer *text);

#endif
