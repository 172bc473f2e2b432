/* --estimate: what a job would cost. */
#include <math.h>

#include "job.h"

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

static void write_figures(const job *work, const ndice_estimate *estimate)
{
    const figure figures[] = {
        {"rows", ndice_estimate_rows(estimate)},
        {"output_bytes", ndice_estimate_output_bytes(estimate)},
        {"memory_bytes", ndice_estimate_memory_bytes(estimate)},
        {"work_seconds", ndice_estimate_work(estimate)},
    };
    const char *method = ndice_method_name(ndice_estimate_method(estimate));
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

ndice_status write_estimate(const job *work)
{
    ndice_estimate *estimate = NULL;
    const ndice_status status = question_estimate(&estimate, &work->asked, work->expr, work->ctx);
    if (status == NDICE_OK)
        write_figures(work, estimate);
    ndice_estimate_free(estimate);
    return status;
}
