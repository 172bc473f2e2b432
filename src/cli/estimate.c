/* --estimate: what a job would cost. */
#include <math.h>

#include "job.h"

/* Of all the expressions together. The method is that of the slowest. */
typedef struct {
    double rows, output_bytes, memory_bytes, seconds, slowest;
    ndice_method method;
} cost;

typedef struct {
    const char *name;
    double value;
} figure;

/* Whole from 1 while a double can tell, and never "inf", which JSON lacks. */
static void write_number(output *out, double value)
{
    if (value >= 1 && value < 1e15)
        output_format_text(out, "%.0f", ceil(value));
    else
        output_format_text(out, "%.3g", fmin(value, 1e308));
}

static void write_figures(const job *work, const cost *sum)
{
    const figure figures[] = {
        {"rows", sum->rows},
        {"output_bytes", sum->output_bytes},
        {"memory_bytes", sum->memory_bytes},
        {"work_seconds", sum->seconds},
    };
    const char *method = ndice_method_name(sum->method);
    const bool is_json = work->format == FORMAT_JSON;
    const bool is_csv = work->format == FORMAT_CSV;
    output *out = work->out;
    if (is_csv)
        output_format_text(out, "name,value\r\nmethod,%s", method);
    else
        output_format_text(out, is_json ? "{\"method\": \"%s\"" : "method\t%s", method);
    for (size_t i = 0; i < LENGTH(figures); i++) {
        if (is_csv)
            output_format_text(out, "\r\n%s,", figures[i].name);
        else
            output_format_text(out, is_json ? ", \"%s\": " : "\n%s\t", figures[i].name);
        write_number(out, figures[i].value);
    }
    if (is_csv)
        output_text(out, "\r");
    output_text(out, is_json ? "}\n" : "\n");
}

static void add_cost(cost *sum, const ndice_estimate *estimate)
{
    const double seconds = ndice_estimate_work_seconds(estimate);
    if (seconds >= sum->slowest) {
        sum->slowest = seconds;
        sum->method = ndice_estimate_method(estimate);
    }
    sum->rows += ndice_estimate_rows(estimate);
    sum->output_bytes += ndice_estimate_output_bytes(estimate);
    sum->memory_bytes += ndice_estimate_memory_bytes(estimate);
    sum->seconds += seconds;
}

ndice_status write_estimate(const job *work)
{
    cost sum = {0};
    for (size_t i = 0; i < work->rolls->count; i++) {
        ndice_estimate *estimate = NULL;
        const ndice_status status =
            question_estimate(&estimate, &work->asked, work->rolls->at[i], work->ctx);
        if (status != NDICE_OK)
            return status;
        add_cost(&sum, estimate);
        ndice_estimate_free(estimate);
    }
    write_figures(work, &sum);
    return NDICE_OK;
}
