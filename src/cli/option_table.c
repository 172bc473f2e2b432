/* Every option: its name, its help and its effect. */
#include <string.h>

#include "options.h"

static const char *format_name(size_t format)
{
    static const char *const names[] = {
        [NDICE_FORMAT_TABLE] = "table", [NDICE_FORMAT_TSV] = "tsv",   [NDICE_FORMAT_CSV] = "csv",
        [NDICE_FORMAT_JSON] = "json",   [NDICE_FORMAT_LIST] = "list", [NDICE_FORMAT_SVG] = "svg",
    };
    return format < LENGTH(names) ? names[format] : NULL;
}

static const char *method_name(size_t method)
{
    return ndice_method_name((ndice_method)method);
}

static exit_code take_at(options *chosen, argument given)
{
    if (chosen->at.option)
        return fail(EXIT_BAD_INPUT, "--at takes one outcome; for several, use --from and --to");
    return read_swept_bound(&chosen->at, given);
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

/* The library reads these, once the command runs. The last of a name wins. */
static exit_code take_setting(options *chosen, argument given)
{
    verify_options *own = &chosen->verify;
    size_t slot = 0;
    while (slot < own->setting_count && strcmp(own->settings[slot].option, given.option) != 0)
        slot++;
    if (slot == LENGTH(own->settings))
        return fail(EXIT_PAST_LIMIT, "--%s is one option too many", given.option);
    own->settings[slot] = given;
    own->setting_count += slot == own->setting_count;
    return EXIT_DONE;
}

static const char *report_format_name(size_t format)
{
    static const char *const names[] = {"text", "json"};
    return format < LENGTH(names) ? names[format] : NULL;
}

static exit_code take_report_format(options *chosen, argument given)
{
    size_t is_json = 0;
    const exit_code code = read_choice(&is_json, given, report_format_name);
    chosen->format = is_json ? NDICE_FORMAT_JSON : NDICE_FORMAT_TABLE;
    return code;
}

static exit_code take_rival(options *chosen, argument given)
{
    if (chosen->rival_count == LENGTH(chosen->rivals))
        return fail(EXIT_PAST_LIMIT, "--vs is past the limit of %d expressions", NDICE_MAX_ROLLS);
    chosen->rivals[chosen->rival_count++] = given.text;
    return EXIT_DONE;
}

static const char *statistic_name(size_t statistic)
{
    return ndice_statistic_name((ndice_statistic)statistic);
}

static exit_code take_statistics(options *chosen, argument given)
{
    return read_choices(&chosen->stats.show, given, statistic_name);
}

static exit_code add_quantile(stats_options *stats, argument given, bool is_upper)
{
    if (stats->quantile_count == MAX_QUANTILES)
        return fail(EXIT_PAST_LIMIT, "--%s is past the limit of %d quantiles", given.option,
                    MAX_QUANTILES);
    quantile_request *request = &stats->quantiles[stats->quantile_count++];
    request->is_upper = is_upper;
    return read_chance(&request->level, given);
}

static exit_code take_quantile(options *chosen, argument given)
{
    return add_quantile(&chosen->stats, given, false);
}

static exit_code take_upper_quantile(options *chosen, argument given)
{
    return add_quantile(&chosen->stats, given, true);
}

static const char *stats_format_name(size_t format)
{
    return format == NDICE_FORMAT_LIST ? "" : format_name(format);
}

static exit_code take_format_among(options *chosen, argument given, name_fn name)
{
    size_t index = 0;
    const exit_code code = read_choice(&index, given, name);
    chosen->format = (ndice_format)index;
    chosen->has_format = true;
    return code;
}

static exit_code take_format(options *chosen, argument given)
{
    return take_format_among(chosen, given, format_name);
}

static exit_code take_stats_format(options *chosen, argument given)
{
    return take_format_among(chosen, given, stats_format_name);
}

/* Each defines take_FIELD, which sets that field of the options. */
#define VALUE(field, read) VALUE_AT(field, field, read)
#define SWITCH(field) SWITCH_AT(field, field)
#define VALUE_AT(name, field, read)                                                                \
    static exit_code take_##name(options *chosen, argument given)                                  \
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
#define SWITCH_AT(name, field)                                                                     \
    static exit_code take_##name(options *chosen, argument given)                                  \
    {                                                                                              \
        (void)given;                                                                               \
        chosen->field = true;                                                                      \
        return EXIT_DONE;                                                                          \
    }

VALUE(from, read_swept_bound)
VALUE(to, read_swept_bound)
VALUE(at_least, read_swept_bound)
VALUE(at_most, read_swept_bound)
VALUE(sweep, read_sweep)
VALUE(piece, read_shard)
VALUE(threads, read_threads)
VALUE(show, read_columns)
VALUE(digits, read_digits)
VALUE(modulus, read_modulus)
VALUE(max_memory, read_size)
CHOICE(rounding, ndice_rounding, rounding_name)
CHOICE(method, ndice_method, method_name)
SWITCH(header)
SWITCH(check)
SWITCH(estimate)
SWITCH(force)
SWITCH(help)
SWITCH(version)
VALUE_AT(timeout, verify.timeout, read_seconds)
SWITCH_AT(cases, verify.cases)

const option_spec option_table[] = {
    {"show", "NAMES", 0, COMMAND_STATS, take_statistics,
     "any of min, max, mean, variance, sd, skewness,\nkurtosis (the excess), median, mode "
     "(default: all)",
     "Which statistics"},
    {"quantile", "Q", 0, COMMAND_STATS, take_quantile, "the least x with P(X<=x) >= Q; repeatable",
     NULL},
    {"upper-quantile", "Q", 0, COMMAND_STATS, take_upper_quantile,
     "the least x with P(X>x) <= Q; repeatable", NULL},
    {"quantity", "NAME", 0, COMMAND_DISTRIBUTION, take_quantity,
     "pmf (X=x, default), cdf (X<=x), sf (X>x), at-least (X>=x)", "Which numbers"},
    {"quantity", "NAME", 0, COMMAND_VERIFY, take_setting,
     "pmf (X=x, default), cdf (X<=x), sf (X>x), at-least (X>=x);\nwith --cases, quantile or "
     "upper-quantile (x is Q)",
     "Which numbers"},
    {"from", "A", 0, COMMAND_DISTRIBUTION, take_from, "only the rows from outcome A", NULL},
    {"to", "B", 0, COMMAND_DISTRIBUTION, take_to, "only the rows up to outcome B", NULL},
    {"vs", "EXPR", 0, ANSWERING_COMMANDS, take_rival, "another expression beside it; repeatable",
     NULL},
    {"sweep", "LIST", 0, ANSWERING_COMMANDS, take_sweep,
     "answer for each n of 1..10 or 10,100,1000, with n for {n}\nin any expression or bound", NULL},
    {"at", "S", 0, COMMAND_DISTRIBUTION, take_at, "one event, X=S", NULL},
    {"at-least", "A", 0, COMMAND_DISTRIBUTION, take_at_least, "one event, X>=A", NULL},
    {"at-most", "B", 0, COMMAND_DISTRIBUTION, take_at_most,
     "one event, X<=B; with --at-least, an interval", NULL},
    {"shard", "I/N", 0, COMMAND_DISTRIBUTION, take_piece,
     "only piece I of N; in order, the pieces are the whole", NULL},
    {"as", "NAME", 0, COMMAND_VERIFY, take_setting,
     "probability, percent, log or count (default: as the file\nshows, or else probability); of a "
     "sampler, samples or\nhistogram",
     NULL},
    {"type", "NAME", 0, COMMAND_VERIFY, take_setting,
     "binary64 or binary32 (default: the file's, or binary64)", NULL},
    {"digits", "N", 0, COMMAND_VERIFY, take_setting, "the values were printed to N places", NULL},
    {"no-slack", NULL, 0, COMMAND_VERIFY, take_setting, "take the printed values as exact", NULL},
    {"false-alarm", "P", 0, COMMAND_VERIFY, take_setting,
     "the most chance that a right sampler fails (default: 1e-6)", NULL},
    {"column", "NAME|K", 0, COMMAND_VERIFY, take_setting,
     "the column of the values, by name or by number from 1", NULL},
    {"argument", "NAME|K", 0, COMMAND_VERIFY, take_setting,
     "the column of the outcomes or, with --cases, of x", NULL},
    {"table", "K", 0, COMMAND_VERIFY, take_setting, "which of several tables, from 1", NULL},
    {"partial", NULL, 0, COMMAND_VERIFY, take_setting, "the file may list only some outcomes",
     NULL},
    {"cases", NULL, 0, COMMAND_VERIFY, take_cases,
     "FILE is a fixture with the columns x and value; {NAME} in\nEXPR is each row's number in "
     "column NAME",
     NULL},
    {"sweep", "LIST", 0, COMMAND_VERIFY, take_sweep,
     "run CMD for each n of 1..50 or 10,100, with n for {n} in\nEXPR and CMD, and stop at the "
     "first that is wrong",
     NULL},
    {"timeout", "SECONDS", 0, COMMAND_VERIFY, take_timeout, "for each run of CMD (default: 60)",
     NULL},

    {"rel", "X", 0, COMMAND_VERIFY, take_setting, "a relative error of at most X",
     "In place of the default rule (with several, meeting one is enough)"},
    {"abs", "X", 0, COMMAND_VERIFY, take_setting, "an absolute error of at most X", NULL},
    {"ulp", "N", 0, COMMAND_VERIFY, take_setting, "an error of at most N units in the last place",
     NULL},
    {"correctly-rounded", NULL, 0, COMMAND_VERIFY, take_setting,
     "equal to the float nearest to the exact value", NULL},

    {"format", "NAME", 0, COMMAND_VERIFY, take_report_format, "text (default) or json",
     "The report"},
    {"output", "FILE", 'o', COMMAND_VERIFY, take_output, "write it to FILE, pass or fail", NULL},

    {"show", "COLUMNS", 0, COMMAND_DISTRIBUTION, take_show,
     "any of count, total, fraction, decimal, percent, sci,\nlog, double, float, hex (default: "
     "fraction,decimal)",
     "How they are written"},
    {"mod", "M", 0, COMMAND_DISTRIBUTION, take_modulus,
     "count (the default) and total modulo M, for 2 <= M < 2^63", NULL},
    {"digits", "N", 0, COMMAND_DISTRIBUTION, take_digits,
     "decimal places, or significant digits of sci and log\n(default: 5)", NULL},
    {"digits", "N", 0, COMMAND_STATS, take_digits, "decimal places (default: 5)",
     "How they are written"},
    {"round", "RULE", 0, ANSWERING_COMMANDS, take_rounding, "even (default), half-up, down, up",
     NULL},
    {"format", "NAME", 0, COMMAND_DISTRIBUTION, take_format,
     "table (default on a terminal), tsv (default otherwise),\ncsv, json, list, svg (a chart)",
     NULL},
    {"format", "NAME", 0, COMMAND_STATS, take_stats_format,
     "table (default on a terminal), tsv (default otherwise),\ncsv, json; with --sweep, svg (a "
     "chart)",
     NULL},
    {"header", NULL, 0, ANSWERING_COMMANDS, take_header, "begin tsv with the names of the columns",
     NULL},
    {"output", "FILE", 'o', ANSWERING_COMMANDS, take_output,
     "write to FILE, which is replaced only on success; its\nname does not choose the format",
     NULL},

    {"method", "NAME", 0, EVERY_COMMAND, take_method,
     "auto (default), enumerate, convolve, recurrence,\nclosed-form, enclose (rounded columns "
     "only)",
     "How they are computed"},
    {"check", NULL, 0, EVERY_COMMAND, take_check, "confirm the counts by an independent route",
     NULL},
    {"threads", "N", 0, EVERY_COMMAND, take_threads,
     "the most to use (default: the processors available)", NULL},
    {"estimate", NULL, 0, COMMAND_DISTRIBUTION, take_estimate,
     "print the method and the cost in place of the answer", NULL},
    {"max-memory", "SIZE", 0, EVERY_COMMAND, take_max_memory,
     "such as 500M or 2GiB (default: 3/4 of what is available)", NULL},
    {"force", NULL, 0, EVERY_COMMAND, take_force, "lift the limit of four hours' estimated work",
     NULL},

    {"help", NULL, 'h', EVERY_COMMAND, take_help, "print this help", "About ndice"},
    {"version", NULL, 0, EVERY_COMMAND, take_version, "print the version", NULL},
    {0},
};

_Static_assert(LENGTH(option_table) <= MAX_OPTIONS, "raise MAX_OPTIONS");
