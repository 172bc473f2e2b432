/* In place of a document's rows, what they would cost. */
#include <math.h>

#include "render/document.h"

/* The rolls of a section are worked out together, and the sections one after another. */
static ndice_status add_cost(ndice_document *document)
{
    nd_document_cost *sum = &document->cost;
    ndice_query query = document->query;
    nd_event whole;
    if (document->format == NDICE_FORMAT_SVG)
        ND_TRY(nd_narrow_to_mass(&query, &whole, document));
    double memory_bytes = 0;
    for (size_t i = 0; i < document->roll_count; i++) {
        ndice_estimate *estimate = NULL;
        ND_TRY(ndice_roll_estimate(&estimate, document->rolls[i], &query, document->ctx));
        const double seconds = ndice_estimate_work_seconds(estimate);
        if (seconds >= sum->slowest) {
            sum->slowest = seconds;
            sum->method = ndice_estimate_method(estimate);
        }
        sum->rows += ndice_estimate_rows(estimate);
        sum->output_bytes += ndice_estimate_output_bytes(estimate);
        sum->seconds += seconds;
        memory_bytes += ndice_estimate_memory_bytes(estimate);
        if (nd_is_sweep(document))
            sum->output_bytes += ndice_estimate_rows(estimate) * sizeof "-9223372036854775808";
        ndice_estimate_free(estimate);
    }
    sum->memory_bytes = fmax(sum->memory_bytes, memory_bytes);
    return NDICE_OK;
}

static ndice_status write_cost(ndice_document *document, bool is_last)
{
    if (!is_last)
        return NDICE_OK;
    const nd_document_cost *sum = &document->cost;
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"rows", sum->rows},
        {"output_bytes", sum->output_bytes},
        {"memory_bytes", sum->memory_bytes},
        {"work_seconds", sum->seconds},
    };
    const bool is_json = document->format == NDICE_FORMAT_JSON;
    const bool is_csv = document->format == NDICE_FORMAT_CSV;
    const char *between = is_csv ? "," : "\t";
    const char *line_end = is_csv ? "\r\n" : "\n";
    const char *method = ndice_method_name(sum->method);
    ndice_buffer text = {0};
    if (is_json)
        nd_buffer_add_format(&text, "{\"method\": \"%s\"", method);
    else
        nd_buffer_add_format(&text, "%smethod%s%s", is_csv ? "name,value\r\n" : "", between,
                             method);
    for (size_t i = 0; i < ND_LENGTH(figures); i++) {
        nd_buffer_add_format(&text, "%s%s%s", is_json ? ", \"" : line_end, figures[i].name,
                             is_json ? "\": " : between);
        /* Whole from 1 while a double can tell, and never "inf", which JSON lacks. */
        const double value = fmin(figures[i].value, 1e308);
        if (value >= 1 && value < 1e15)
            nd_buffer_add_format(&text, "%.0f", ceil(value));
        else
            nd_buffer_add_format(&text, "%.3g", value);
    }
    nd_buffer_add_text(&text, is_json ? "}\n" : line_end);
    return nd_document_send_buffer(document, &text);
}

const nd_format_calls nd_estimate_calls = {add_cost, NULL, write_cost};
