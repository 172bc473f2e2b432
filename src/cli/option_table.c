/* Every option: its name, its help and its effect. */
#include "options.h"

static const char *format_name(size_t format)
{
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_TSV] = "tsv",   [FORMAT_CSV] = "csv",
        [FORMAT_JSON] = "json",   [FORMAT_LIST] = "list",
    };
    return format < LENGTH(names) ? names[format] : NULL;
}

static const char *method_name(size_t method)
{
    return ndice_method_name((ndice_method)method);
}

static exit_code take_at(options *chosen, argument given)
{
    if (chosen->at.digits)
        return fail(EXIT_BAD_INPUT, "--at takes one outcome; for several, use --from and --to");
    return read_bound(&chosen->at, given);
}

static exit_code take_output(options *chosen, argument given)
{
    chosen->output_path = given.text;
    return *given.text ? EXIT_DONE : fail(EXIT_BAD_INPUT, "--output needs a file name");
}

static exit_code take_quantity(options *chosen, argument given)
{
    size_t index = 0;
    const exit_code code = read_choice(&index, given, quantity_name);
    chosen->quantity = (ndice_quantity)index;
    chosen->has_quantity = true;
    return code;
}

/* Each defines take_FIELD, which sets that field of the options. */
#define VALUE(field, read)                                                                         \
    static exit_code take_##field(options *chosen, argument given)                                 \
    {                                                                                              \
        return read(&chosen->field, given);                                                        \
    }
#define CHOICE(field, type, name)                                                                  \
    static exit_code take_##field(options *chosen, argument given)                                 \
    {                                                                                              \
        size_t index = 0;                                                                          \
        const exit_code code = read_choice(&index, given, name);                                   \
        chosen->field = (type)index;                                                               \
        return code;                                                                               \
    }
#define SWITCH(field)                                                                              \
    static exit_code take_##field(options *chosen, argument given)                                 \
    {                                                                                              \
        (void)given;                                                                               \
        chosen->field = true;                                                                      \
        return EXIT_DONE;                                                                          \
    }

VALUE(from, read_bound)
VALUE(to, read_bound)
VALUE(at_least, read_bound)
VALUE(at_most, read_bound)
VALUE(piece, read_shard)
VALUE(threads, read_threads)
VALUE(show, read_columns)
VALUE(digits, read_digits)
VALUE(max_memory, read_size)
CHOICE(rounding, ndice_rounding, rounding_name)
CHOICE(format, output_format, format_name)
CHOICE(method, ndice_method, method_name)
SWITCH(header)
SWITCH(check)
SWITCH(estimate)
SWITCH(force)
SWITCH(help)
SWITCH(version)

const option_spec option_table[] = {
    {"quantity", "NAME", 0, COMMAND_DISTRIBUTION, take_quantity,
     "pmf (X=x, default), cdf (X<=x), sf (X>x), at-least (X>=x)", "Which numbers"},
    {"from", "A", 0, COMMAND_DISTRIBUTION, take_from, "only the rows from outcome A", NULL},
    {"to", "B", 0, COMMAND_DISTRIBUTION, take_to, "only the rows up to outcome B", NULL},
    {"at", "S", 0, COMMAND_DISTRIBUTION, take_at, "one event, X=S", NULL},
    {"at-least", "A", 0, COMMAND_DISTRIBUTION, take_at_least, "one event, X>=A", NULL},
    {"at-most", "B", 0, COMMAND_DISTRIBUTION, take_at_most,
     "one event, X<=B; with --at-least, an interval", NULL},
    {"shard", "I/N", 0, COMMAND_DISTRIBUTION, take_piece,
     "only piece I of N; in order, the pieces are the whole", NULL},

    {"show", "COLUMNS", 0, COMMAND_DISTRIBUTION, take_show,
     "any of count, total, fraction, decimal, percent, sci,\ndouble, float, hex (default: "
     "fraction,decimal)",
     "How they are written"},
    {"digits", "N", 0, EVERY_COMMAND, take_digits,
     "decimal places, or significant digits of sci (default: 5)", NULL},
    {"round", "RULE", 0, EVERY_COMMAND, take_rounding, "even (default), half-up, down, up", NULL},
    {"format", "NAME", 0, EVERY_COMMAND, take_format,
     "table (default on a terminal), tsv (default otherwise),\ncsv, json, list", NULL},
    {"header", NULL, 0, COMMAND_DISTRIBUTION, take_header,
     "begin tsv with the names of the columns", NULL},
    {"output", "FILE", 'o', EVERY_COMMAND, take_output,
     "write to FILE, which is replaced only on success", NULL},

    {"method", "NAME", 0, EVERY_COMMAND, take_method,
     "auto (default), enumerate, convolve, recurrence,\nclosed-form", "How they are computed"},
    {"check", NULL, 0, EVERY_COMMAND, take_check, "confirm the answer by an independent route",
     NULL},
    {"threads", "N", 0, EVERY_COMMAND, take_threads,
     "the most to use (default: the processors available)", NULL},
    {"estimate", NULL, 0, COMMAND_DISTRIBUTION, take_estimate,
     "print the method and the cost, and compute nothing", NULL},
    {"max-memory", "SIZE", 0, EVERY_COMMAND, take_max_memory,
     "such as 500M or 2GiB (default: 3/4 of what is available)", NULL},
    {"force", NULL, 0, EVERY_COMMAND, take_force, "lift the limit of four hours' estimated work",
     NULL},

    {"help", NULL, 'h', EVERY_COMMAND, take_help, "print this help", "About ndice"},
    {"version", NULL, 0, EVERY_COMMAND, take_version, "print the version", NULL},
    {0},
};

_Static_assert(LENGTH(option_table) <= MAX_OPTIONS, "raise MAX_OPTIONS");
