/* The notation has no quotation marks, backslashes or controls, so nothing here needs escaping. */
#include "headings.h"

void write_header(const job *work, const char *key, const char *const *fields, size_t count)
{
    const bool is_csv = work->format == FORMAT_CSV;
    const char *quote_mark = is_csv ? "\"" : "";
    if (key)
        output_text(work->out, key);
    for (size_t i = 0; i < work->rolls->count * count; i++) {
        if (key || i > 0)
            output_text(work->out, is_csv ? "," : "\t");
        if (work->rolls->count == 1)
            output_text(work->out, fields[i]);
        else
            output_format_text(work->out, "%s%s(%s)%s", quote_mark, fields[i % count],
                               work->rolls->names[i / count], quote_mark);
    }
    output_text(work->out, is_csv ? "\r\n" : "\n");
}

void write_json_expressions(const job *work)
{
    const roll_list *rolls = work->rolls;
    output_format_text(work->out, "{\n  \"expression\": \"%s\",\n", rolls->names[0]);
    for (size_t i = 1; i < rolls->count; i++)
        output_format_text(work->out, "%s\"%s\"%s", i == 1 ? "  \"vs\": [" : "", rolls->names[i],
                           i + 1 < rolls->count ? ", " : "],\n");
}

const char *json_before_roll(size_t index)
{
    if (index == 0)
        return "";
    return index == 1 ? ", \"vs\": [{" : "}, {";
}

const char *json_after_rolls(size_t count)
{
    return count > 1 ? "}]" : "";
}
