/* Statistics as table, tsv, csv and json. */
#include <string.h>

#include "headings.h"
#include "page.h"
#include "stats.h"
#include "table_layout.h"

static const char *exact_text(const stat_value *value)
{
    return value->exact ? value->exact : "-";
}

static const char *decimal_text(const stat_value *value)
{
    return value->decimal ? value->decimal : "inf";
}

static void write_tsv(const job *work, const stat_line *lines, size_t count)
{
    static const char *const fields[] = {"exact", "decimal"};
    if (work->chosen->header)
        write_header(work, "name", fields, LENGTH(fields));
    for (const stat_line *line = lines; line < lines + count; line++) {
        output_text(work->out, line->name);
        for (size_t i = 0; i < work->rolls->count; i++)
            output_format_text(work->out, "\t%s\t%s", exact_text(&line->values[i]),
                               decimal_text(&line->values[i]));
        output_text(work->out, "\n");
    }
}

/* A spreadsheet would take 7/2 for a date, and a lone minus for the start of a formula. */
static void write_csv_value(output *out, const stat_value *value)
{
    const char *exact = value->exact ? value->exact : "/";
    const size_t top = strcspn(exact, "/");
    output_text(out, ",");
    output_write(out, exact, top);
    output_format_text(out, ",%s,%s", exact[top] ? exact + top + 1 : "1", decimal_text(value));
}

static void write_csv(const job *work, const stat_line *lines, size_t count)
{
    static const char *const fields[] = {"numerator", "denominator", "decimal"};
    write_header(work, "name", fields, LENGTH(fields));
    for (const stat_line *line = lines; line < lines + count; line++) {
        output_text(work->out, line->name);
        for (size_t i = 0; i < work->rolls->count; i++)
            write_csv_value(work->out, &line->values[i]);
        output_text(work->out, "\r\n");
    }
}

static void write_json_value(output *out, const stat_value *value)
{
    if (value->exact)
        output_format_text(out, "\"exact\": \"%s\"", value->exact);
    else
        output_text(out, "\"exact\": null");
    const char *decimal = decimal_text(value);
    const char *quote_mark = strpbrk(decimal, "0123456789") ? "" : "\"";
    output_format_text(out, ", \"decimal\": %s%s%s", quote_mark, decimal, quote_mark);
}

static void write_json(const job *work, const stat_line *lines, size_t count)
{
    output *out = work->out;
    write_json_expressions(work);
    output_text(out, "  \"rows\": [");
    for (const stat_line *line = lines; line < lines + count; line++) {
        output_format_text(out, "%s\n    {\"name\": \"%s\", ", line > lines ? "," : "", line->name);
        if (line->level)
            output_format_text(out, "\"q\": \"%s\", ", line->level);
        for (size_t i = 0; i < work->rolls->count; i++) {
            output_text(out, json_before_roll(i));
            write_json_value(out, &line->values[i]);
        }
        output_format_text(out, "%s}", json_after_rolls(work->rolls->count));
    }
    output_text(out, "\n  ]\n}\n");
}

/* The roll has a column only under --vs. */
static ndice_status add_cells(ndice_buffer *cells, const job *work, const char *name,
                              const char *roll, const char *exact, const char *decimal)
{
    ndice_status status = add_cell(cells, name);
    if (status == NDICE_OK && work->rolls->count > 1)
        status = add_name_cell(cells, roll);
    if (status == NDICE_OK)
        status = add_cell(cells, exact);
    return status == NDICE_OK ? add_cell(cells, decimal) : status;
}

static ndice_status print_cells(const job *work, const ndice_buffer *cells)
{
    table_layout layout = {.screen = terminal_of(work->out->descriptor),
                           .count = work->rolls->count > 1 ? 4 : 3,
                           .may_shorten = work->chosen->stats.show.count == 0};
    const char *start = ndice_buffer_text(cells);
    const char *end = start + ndice_buffer_length(cells);
    for (const char *at = start; at < end;)
        at = layout_measure(&layout, at);
    layout_fit(&layout);
    page sheet;
    const ndice_status status = page_open(&sheet);
    if (status != NDICE_OK)
        return status;
    layout_print_title(&layout, sheet.file, work->rolls->names, work->rolls->count, "");
    for (const char *at = start; at < end;)
        at = layout_print_row(&layout, sheet.file, at, (bar){0});
    layout_print_note(&layout, sheet.file);
    return page_send(&sheet, work->out);
}

static ndice_status write_aligned(const job *work, const stat_line *lines, size_t count)
{
    ndice_buffer *cells = ndice_buffer_new();
    ndice_status status =
        cells ? add_cells(cells, work, "name", "roll", "exact", "decimal") : NDICE_ERROR_MEMORY;
    for (const stat_line *line = lines; line < lines + count; line++)
        for (size_t i = 0; i < work->rolls->count && status == NDICE_OK; i++)
            status = add_cells(cells, work, i == 0 ? line->name : "", work->rolls->names[i],
                               exact_text(&line->values[i]), decimal_text(&line->values[i]));
    if (status == NDICE_OK)
        status = print_cells(work, cells);
    ndice_buffer_free(cells);
    return status;
}

ndice_status write_stats(const job *work, const stat_line *lines, size_t count)
{
    if (work->format == FORMAT_TABLE)
        return write_aligned(work, lines, count);
    if (work->format == FORMAT_JSON)
        write_json(work, lines, count);
    else
        (work->format == FORMAT_CSV ? write_csv : write_tsv)(work, lines, count);
    return NDICE_OK;
}
