/* --help and --version. */
#include "help.h"

#include <stdio.h>
#include <string.h>

#include "output.h"

enum {
    OPTION_WIDTH = 19
};

static const char introduction[] =
    "Usage: ndice [OPTION]... EXPR\n"
    "       ndice stats [OPTION]... EXPR            (see ndice stats --help)\n"
    "       ndice verify [OPTION]... EXPR [FILE]    (see ndice verify --help)\n"
    "Print the exact distribution of a roll of dice, or the chance of one event.\n"
    "\n"
    "EXPR is dice notation: 3d6, 2d6+d8-1, 4dF, 'd{0:0.7,1:0.3}', 'binom(100,1/3)',\n"
    "4d6kh3 (keep the highest), 'd6!' (explode), '2d6ro<=2' (reroll once),\n"
    "'10d10cs>=8' (count successes), 'max(d8,d6)', 'draw(5,d{1..13:4})' (cards),\n"
    "'let(p=4d6,p[1]+p cs6)' (one roll, looked at twice). A bare number n means n\n"
    "six-sided dice. @FILE reads EXPR from a file, and @- from standard input. Quote\n"
    "an EXPR that has spaces or any of ( ) [ ] { } < > ! *.\n";

static const char conclusion[] =
    "\n"
    "Examples:\n"
    "  ndice 2d6                                  every sum of two dice\n"
    "  ndice 3d6 --at-least 12                    the chance of 12 or more\n"
    "  ndice 'd20 + 5' --quantity at-least --show percent --digits 1\n"
    "  ndice 2 --show count --format list         [1,2,3,4,5,6,5,4,3,2,1]\n"
    "  ndice 1000d6 --at 1000 --show sci          7.0591e-779\n"
    "  ndice 1000000000d6 --at-most 3500100000 --show decimal --digits 20\n"
    "  ndice 100d6 --format csv -o table.csv      for a spreadsheet\n"
    "  ndice 4d6kh3 --vs 3d6 --format svg -o chart.svg\n"
    "\n"
    "Exit status: 0 done, 1 --check found a wrong value, 2 bad input, 3 past a limit,\n"
    "4 output not written.\n";

static const char stats_introduction[] =
    "Usage: ndice stats [OPTION]... EXPR\n"
    "Print statistics of a roll of dice: the name, the exact value and a decimal.\n"
    "\n"
    "The exact value is - if it is irrational, unbounded, undefined or not known.\n"
    "Q is read exactly, as in 0.99, 1/3 or 1e-20. For EXPR, see ndice --help.\n";

static const char stats_conclusion[] =
    "\n"
    "Examples:\n"
    "  ndice stats 4d6kh3\n"
    "  ndice stats 'd6!' --vs d8 --show mean,sd\n"
    "  ndice stats 100d6 --quantile 0.025 --quantile 0.975\n"
    "\n"
    "Exit status: 0 done, 1 --check found a wrong value, 2 bad input, 3 past a limit,\n"
    "4 output not written.\n";

static const char verify_introduction[] =
    "Usage: ndice verify [OPTION]... EXPR [FILE]\n"
    "       ndice verify [OPTION]... --sweep LIST EXPR -- CMD...\n"
    "Judge another program's numbers against the exact distribution of EXPR.\n"
    "\n"
    "FILE, or standard input, is a list, a table or a .npy array, with or without\n"
    "outcomes. By default a value passes within a relative error of 1e-9 (1e-4 for\n"
    "binary32) plus the rounding of its printing. Counts and fractions must be equal.\n"
    "For EXPR, see ndice --help.\n";

static const char verify_conclusion[] =
    "\n"
    "Examples:\n"
    "  ./program | ndice verify 100d6\n"
    "  ndice verify 100d6 tails.npy --quantity sf --ulp 4\n"
    "  ndice verify --sweep 1..500 '{n}d6' -- ./program '{n}'\n"
    "  ndice verify --cases 'binom({n},f64({p}))' fixture.csv\n"
    "\n"
    "Exit status: 0 passed, 1 failed, 2 bad usage or unreadable input, 3 past a\n"
    "limit, 4 report not written.\n";

static void print_option(output *out, const option_spec *spec)
{
    if (spec->heading)
        output_format_text(out, "\n%s:\n", spec->heading);
    const char short_form[] = {'-', spec->letter, ',', ' ', '\0'};
    char usage[64];
    (void)snprintf(usage, sizeof usage, "%s--%s %s", spec->letter ? short_form : "", spec->name,
                   spec->argument ? spec->argument : "");
    if (strlen(usage) > OPTION_WIDTH) {
        output_format_text(out, "  --%s\n", spec->name);
        usage[0] = '\0';
    }
    for (const char *line = spec->help; *line; usage[0] = '\0') {
        const size_t length = strcspn(line, "\n");
        output_format_text(out, "  %-*s%.*s\n", OPTION_WIDTH, usage, (int)length, line);
        line += length + (line[length] == '\n');
    }
}

typedef struct {
    const char *introduction, *conclusion;
} help_text;

static const help_text help_texts[] = {
    [COMMAND_DISTRIBUTION] = {introduction, conclusion},
    [COMMAND_STATS] = {stats_introduction, stats_conclusion},
    [COMMAND_VERIFY] = {verify_introduction, verify_conclusion},
};

exit_code print_help(command_set command)
{
    output out;
    const exit_code code = output_open(&out, NULL);
    output_text(&out, help_texts[command].introduction);
    for (const option_spec *spec = option_table; spec->name; spec++)
        if (spec->commands & command)
            print_option(&out, spec);
    output_text(&out, help_texts[command].conclusion);
    return output_close(&out, code);
}

exit_code print_version(void)
{
    output out;
    const exit_code code = output_open(&out, NULL);
    output_format_text(&out, "ndice %s\n", ndice_version());
    return output_close(&out, code);
}
