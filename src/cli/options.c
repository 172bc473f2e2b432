/* Reads the words of the command line, by the table of options. */
#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_DIGITS = 5
};

/* The option table, as getopt_long wants it. */
typedef struct {
    struct option names[MAX_OPTIONS];
    char letters[2 * MAX_OPTIONS + 3];
} getopt_tables;

static void fill_getopt_tables(getopt_tables *tables)
{
    /* Keep the order of the words, and tell a missing argument from an unwanted one. */
    *tables = (getopt_tables){.letters = "-:"};
    char *letter = strchr(tables->letters, '\0');
    for (size_t i = 0; option_table[i].name; i++) {
        const option_spec *spec = &option_table[i];
        tables->names[i].name = spec->name;
        tables->names[i].has_arg = spec->argument ? required_argument : no_argument;
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->argument)
            *letter++ = ':';
    }
}

/* By its whole name: getopt_long alone would accept an abbreviation. */
static const option_spec *find_option(const char *word, command_set command)
{
    if (word[0] != '-' || word[1] == '\0')
        return NULL;
    const size_t length = strcspn(word + 2, "=");
    for (const option_spec *spec = option_table; spec->name; spec++) {
        const bool is_long = word[1] == '-' && strlen(spec->name) == length &&
                             strncmp(word + 2, spec->name, length) == 0;
        const bool is_short = word[1] == spec->letter && (spec->argument || word[2] == '\0');
        if ((is_long || is_short) && (spec->commands & command))
            return spec;
    }
    return NULL;
}

/* "--name" and "-x" do. "-d6", "-(2d6)" and "--2d6" are expressions. */
static bool looks_like_option(const char *word)
{
    if (word[0] != '-')
        return false;
    if (word[1] == '-')
        return isalpha((unsigned char)word[2]);
    return isalpha((unsigned char)word[1]) && word[2] == '\0';
}

/* What stands between "ndice " and the arguments. */
static const char *command_prefix(command_set command)
{
    if (command == COMMAND_DISTRIBUTION)
        return "";
    return command == COMMAND_VERIFY ? "verify " : "stats ";
}

static exit_code reject_option(const char *word, command_set command)
{
    const option_spec *elsewhere = find_option(word, COMMAND_DISTRIBUTION);
    if (elsewhere && strcmp(elsewhere->name, "mod") == 0)
        return fail(EXIT_BAD_INPUT,
                    "--mod is for the counts of a table or an event, and %sneeds chances",
                    command_prefix(command));
    for (const option_spec *spec = option_table; spec->name && word[1] == '-'; spec++)
        if ((spec->commands & command) &&
            strncmp(word + 2, spec->name, strcspn(word + 2, "=")) == 0)
            return fail(EXIT_BAD_INPUT, "unknown option %s; write it in full, as in --%s",
                        quote(word).text, spec->name);
    return fail(EXIT_BAD_INPUT, "unknown option %s; see ndice %s--help", quote(word).text,
                command_prefix(command));
}

/* Not "+3" or "-d4", which would go on from the word before. */
static bool is_whole_roll(const char *word)
{
    ndice_expr *expr = NULL;
    const bool is_roll =
        word[0] == '@' || (word[0] != '-' && ndice_expr_parse(&expr, word, NULL) == NDICE_OK);
    ndice_expr_free(expr);
    return is_roll;
}

static nd_quotation shell_word(const char *word)
{
    nd_quotation out = quote(word);
    const size_t length = strlen(word);
    if (!strpbrk(word, " ()[]{}<>!*#") && strlen(out.text) == length + 2) {
        memmove(out.text, out.text + 1, length);
        out.text[length] = '\0';
    }
    return out;
}

static exit_code reject_second_word(const char *first, const char *second)
{
    if (is_whole_roll(first + (*first == '-')) && is_whole_roll(second))
        return fail(EXIT_BAD_INPUT,
                    "expected one expression, but got %s and %s; to compare them, write %s --vs "
                    "%s, and otherwise quote it, as in '3d{1,2,3}'",
                    quote(first).text, quote(second).text, shell_word(first).text,
                    shell_word(second).text);
    return fail(EXIT_BAD_INPUT,
                "expected one expression, but got %s and %s; quote it, as in '2d6 + 3' or "
                "'3d{1,2,3}'",
                quote(first).text, quote(second).text);
}

static exit_code take_operand(options *chosen, command_set command, const char *word)
{
    if (command == COMMAND_VERIFY && chosen->expression && !chosen->verify.path) {
        chosen->verify.path = word;
        return EXIT_DONE;
    }
    if (chosen->verify.path)
        return fail(EXIT_BAD_INPUT,
                    "expected an expression and one file, but got %s too; quote "
                    "the expression, and put -- before the command of --sweep",
                    quote(word).text);
    if (chosen->expression && strcmp(word, "verify") == 0)
        return fail(EXIT_BAD_INPUT, "verify comes first, as in: ndice verify 3d6 FILE");
    if (command == COMMAND_DISTRIBUTION && strcmp(word, "stats") == 0)
        return fail(EXIT_BAD_INPUT, "stats comes first, as in: ndice stats 3d6");
    if (chosen->expression)
        return reject_second_word(chosen->expression, word);
    if (strcmp(word, "help") == 0)
        return fail(EXIT_BAD_INPUT, "for help, write ndice %s--help", command_prefix(command));
    chosen->expression = word;
    return EXIT_DONE;
}

static exit_code take_option(options *chosen, const option_spec *spec, int getopt_result)
{
    if (getopt_result == ':')
        return fail(EXIT_BAD_INPUT, "--%s needs a value: --%s %s", spec->name, spec->name,
                    spec->argument);
    if (getopt_result == '?')
        return fail(EXIT_BAD_INPUT, "--%s takes no value", spec->name);
    return spec->take(chosen, (argument){spec->name, optarg});
}

static long available_processors(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static unsigned default_threads(void)
{
    const long processors = available_processors();
    if (processors < 1)
        return 1;
    return processors < NDICE_MAX_THREADS ? (unsigned)processors : NDICE_MAX_THREADS;
}

exit_code options_read(options *chosen, command_set command, int argc, char **argv)
{
    *chosen = (options){.digits = DEFAULT_DIGITS, .threads = default_threads()};
    getopt_tables tables;
    fill_getopt_tables(&tables);
    exit_code code = EXIT_DONE;
    while (code == EXIT_DONE && optind < argc && strcmp(argv[optind], "--") != 0) {
        const option_spec *spec = find_option(argv[optind], command);
        if (spec)
            code = take_option(chosen, spec,
                               getopt_long(argc, argv, tables.letters, tables.names, NULL));
        else if (looks_like_option(argv[optind]))
            code = reject_option(argv[optind], command);
        else
            code = take_operand(chosen, command, argv[optind++]);
        if (chosen->help || chosen->version)
            return code;
    }
    if (chosen->sweep && optind < argc)
        chosen->verify.command = argv + optind + 1;
    for (int i = optind + 1; code == EXIT_DONE && i < argc && !chosen->verify.command; i++)
        code = take_operand(chosen, command, argv[i]);
    if (code == EXIT_DONE && !chosen->expression)
        return fail(EXIT_BAD_INPUT, "no expression; try ndice %s3d6%s, or ndice %s--help",
                    command_prefix(command), command == COMMAND_VERIFY ? " FILE" : "",
                    command_prefix(command));
    return code;
}

void options_clear(options *chosen)
{
    const bound bounds[] = {chosen->from, chosen->to, chosen->at, chosen->at_least,
                            chosen->at_most};
    for (size_t i = 0; i < LENGTH(bounds); i++)
        ndice_text_free(bounds[i].digits);
}

const bound *lower_bound(const options *chosen)
{
    if (chosen->at.option)
        return &chosen->at;
    return chosen->at_least.option ? &chosen->at_least : &chosen->from;
}

const bound *upper_bound(const options *chosen)
{
    if (chosen->at.option)
        return &chosen->at;
    return chosen->at_most.option ? &chosen->at_most : &chosen->to;
}

question question_for(const options *chosen, const bound *lower, const bound *upper)
{
    column_list columns = chosen->show;
    if (chosen->format == NDICE_FORMAT_SVG)
        columns = (column_list){{NDICE_COLUMN_DOUBLE}, 1};
    else if (columns.count == 0 && chosen->modulus != 0)
        columns = (column_list){{NDICE_COLUMN_COUNT}, 1};
    else if (columns.count == 0)
        columns = (column_list){{NDICE_COLUMN_FRACTION, NDICE_COLUMN_DECIMAL},
                                chosen->format == NDICE_FORMAT_LIST ? 1 : 2};
    return (question){
        .is_event = chosen->at.option || chosen->at_least.option || chosen->at_most.option,
        .low = lower->digits ? lower->value : INT64_MIN,
        .high = upper->digits ? upper->value : INT64_MAX,
        .piece = chosen->piece,
        .quantity = chosen->quantity,
        .columns = columns,
        .digits = chosen->digits,
        .rounding = chosen->rounding,
        .modulus = chosen->modulus,
    };
}

ndice_ctx *options_context(const options *chosen)
{
    ndice_ctx *ctx = ndice_ctx_new();
    if (!ctx || ndice_ctx_set_method(ctx, chosen->method) != NDICE_OK ||
        ndice_ctx_set_threads(ctx, chosen->threads) != NDICE_OK) {
        ndice_ctx_free(ctx);
        return NULL;
    }
    ndice_ctx_set_check(ctx, chosen->check);
    ndice_ctx_set_max_memory(ctx, chosen->max_memory);
    ndice_ctx_set_max_work(ctx, chosen->force ? UINT64_MAX : 0);
    return ctx;
}
