#include "contest.h"

#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"
#include "paths.h"

enum {
    MAX_ARGUMENT_BYTES = 1024
};

static const double MEGABYTE = 1e6;

typedef enum {
    AT_LEAST,
    AT_MOST
} bound;

/* The words point into the text. */
typedef struct {
    command call;
    char text[MAX_ARGUMENT_BYTES];
} command_line;

/* Splits at spaces, but for a word in single quotes. */
static const command *split(command_line *line, const char *program, const char *arguments)
{
    line->call = (command){{program}};
    const int length = snprintf(line->text, sizeof line->text, "%s", arguments);
    char *rest = line->text;
    for (size_t count = 1; rest && *rest && count + 1 < MAX_WORDS; count++) {
        const bool quoted = *rest == '\'';
        rest += quoted;
        line->call.words[count] = strsep(&rest, quoted ? "'" : " ");
        rest = rest ? rest + strspn(rest, " ") : NULL;
    }
    if ((rest && *rest) || length >= MAX_ARGUMENT_BYTES)
        errx(EXIT_FAILURE, "too long a job: %s", arguments);
    return &line->call;
}

static measurement show(const char *name, measurement result)
{
    printf("  %-10s %12.3f ms %9.1f MB\n", name, 1e3 * result.seconds,
           result.peak_bytes / MEGABYTE);
    return result;
}

static void judge(scoreboard *score, double value, const char *unit, bound side, double target)
{
    printf("  => %.2f %s", value, unit);
    if (target > 0) {
        const bool met = side == AT_LEAST ? value >= target : value <= target;
        printf(" (target: at %s %g, %s)", side == AT_LEAST ? "least" : "most", target,
               met ? "met" : "MISSED");
        score->targets_met += met;
        score->targets_missed += !met;
    }
    putchar('\n');
}

static void compare(scoreboard *score, const char *name, measurement ours, measurement theirs,
                    double min_speedup)
{
    if (ours.digest != theirs.digest) {
        printf("  => DISAGREES with %s\n", name);
        score->disagreements++;
        return;
    }
    char unit[64];
    (void)snprintf(unit, sizeof unit, "times the speed of %s", name);
    judge(score, theirs.seconds / ours.seconds, unit, AT_LEAST, min_speedup);
}

static measurement time_table(const char *name, const char *program, const char *dice)
{
    return show(name, measure_table(&(command){{program, dice}}));
}

static measurement time_pari_table(const char *dice)
{
    if (setenv("DICE", dice, 1) != 0)
        err(EXIT_FAILURE, "setenv");
    return show("PARI/GP", measure_table(&(command){{GP_PATH, "-q", "-f", GP_SCRIPT_PATH}}));
}

static measurement time_process(const char *name, const char *program, const char *arguments)
{
    command_line line;
    return show(name, measure_process(split(&line, program, arguments)));
}

static uint64_t digest_of(const char *program, const char *arguments)
{
    command_line line;
    return digest_output(split(&line, program, arguments));
}

static void run_table(const job *task, scoreboard *score)
{
    const char *dice = task->arguments;
    printf("\nThe table of %s\n", dice);
    const measurement ours = time_table("ndice", NDICE_TABLE_PATH, dice);
    const measurement flint = time_table("FLINT", FLINT_RIVAL_PATH, dice);
    const measurement pari = time_pari_table(dice);
    if (task->kind == JOB_SMALL_TABLE)
        compare(score, "the plain DP", ours, time_table("plain DP", PLAIN_TABLE_PATH, dice), 0);
    compare(score, "PARI/GP", ours, pari, 0);
    compare(score, "FLINT", ours, flint, task->min_speedup);
    judge(score, ours.peak_bytes / (ours.table_bytes / 2), "half tables of memory", AT_MOST,
          task->max_half_tables);
}

static void run_unlike_table(const job *task, scoreboard *score)
{
    const char *dice = task->arguments;
    printf("\nThe table of %s, on one thread\n", dice);
    const measurement ours =
        show("ndice", measure_table(&(command){{NDICE_TABLE_PATH, dice, "1"}}));
    compare(score, "FLINT", ours, time_table("FLINT", FLINT_RIVAL_PATH, dice), task->min_speedup);
}

static const struct {
    const char *program;
    measurement (*measure)(const command *);
    const char *before, *after; /* the arguments, in a heading */
} routes[] = {
    [TO_NULL] = {NDICE_COMMAND_PATH, measure_process, "ndice ", " > /dev/null"},
    [TO_PIPE] = {NDICE_COMMAND_PATH, measure_piped, "ndice ", " | reader"},
    [IN_LIBRARY] = {NDICE_TABLE_PATH, measure_table, "The table of ", " (dice, threads)"},
};

static measurement time_route(const char *name, const job *task, const char *arguments)
{
    command_line line;
    return show(name,
                routes[task->route].measure(split(&line, routes[task->route].program, arguments)));
}

static measurement run_command(const job *task, scoreboard *score)
{
    printf("\n%s%s%s\n", routes[task->route].before, task->arguments, routes[task->route].after);
    const measurement ours = time_route("ndice", task, task->arguments);
    if (task->max_megabytes > 0)
        judge(score, ours.peak_bytes / MEGABYTE, "MB", AT_MOST, task->max_megabytes);
    return ours;
}

static void run_start_up(const job *task, scoreboard *score)
{
    const measurement ours = run_command(task, score);
    const measurement empty = time_process("empty", EMPTY_PATH, task->arguments);
    judge(score, ours.seconds / empty.seconds, "times the empty program's time", AT_MOST,
          task->max_time);
}

static void judge_in_yardsticks(const job *task, measurement ours, scoreboard *score)
{
    if (score->yardstick_seconds == 0)
        score->yardstick_seconds = time_table("yardstick", FLINT_RIVAL_PATH, "10000d6").seconds;
    judge(score, ours.seconds / score->yardstick_seconds, "yardsticks", AT_MOST, task->max_time);
}

static void run_print(const job *task, scoreboard *score)
{
    measurement ours = run_command(task, score);
    measurement flint = time_process("FLINT", FLINT_RIVAL_PATH, task->arguments);
    ours.digest = digest_of(NDICE_COMMAND_PATH, task->arguments);
    flint.digest = digest_of(FLINT_RIVAL_PATH, task->arguments);
    compare(score, "FLINT", ours, flint, task->min_speedup);
    if (task->max_time > 0)
        judge_in_yardsticks(task, ours, score);
}

static measurement run_baseline(const job *task)
{
    const measurement other = time_route("baseline", task, task->baseline);
    printf("  (the baseline is %s)\n", task->baseline);
    return other;
}

/* Two commands may rightly print different things, so only tables are compared. */
static void run_variant(const job *task, scoreboard *score)
{
    const measurement ours = run_command(task, score);
    compare(score, "the baseline", ours, run_baseline(task), task->min_speedup);
}

static void run_share(const job *task, scoreboard *score)
{
    const measurement ours = run_command(task, score);
    const measurement whole = run_baseline(task);
    judge(score, ours.seconds / whole.seconds, "of the whole job's time", AT_MOST, task->max_time);
}

static void run_growth(const job *task, scoreboard *score)
{
    const measurement large = run_command(task, score);
    const measurement small = run_baseline(task);
    printf("  => %.1f times the time and %.1f times the memory, for 10 times the dice\n",
           large.seconds / small.seconds, large.peak_bytes / small.peak_bytes);
}

static void run_in_yardsticks(const job *task, scoreboard *score)
{
    judge_in_yardsticks(task, run_command(task, score), score);
}

/* The two are compared to the 8 digits that the rival prints. */
static void run_against_floats(const job *task, scoreboard *score)
{
    measurement ours = run_command(task, score);
    measurement floats = time_process("doubles", FLOAT_RIVAL_PATH, task->baseline);
    char shorter[MAX_ARGUMENT_BYTES];
    (void)snprintf(shorter, sizeof shorter, "%s --digits 8", task->arguments);
    ours.digest = digest_of(NDICE_COMMAND_PATH, shorter);
    floats.digest = digest_of(FLOAT_RIVAL_PATH, task->baseline);
    compare(score, "the DP in doubles", ours, floats, 0);
    judge_in_yardsticks(task, ours, score);
}

static measurement time_python(const char *name, const char *expression)
{
    if (setenv("PYTHONPATH", PYTHON_PACKAGE_PATH, 1) != 0)
        err(EXIT_FAILURE, "setenv");
    return show(name, measure_table(&(command){{PYTHON_PATH, PYTHON_SCRIPT_PATH, expression}}));
}

static void run_python(const job *task, scoreboard *score)
{
    printf("\nIn Python, %s\n", task->arguments);
    if (PYTHON_PATH[0] == '\0') {
        puts("  skipped: the build has no -Dpython");
        return;
    }
    const measurement ours = time_python("ndice", task->arguments);
    if (task->baseline)
        compare(score, task->baseline, ours, time_python("SciPy", task->baseline),
                task->min_speedup);
    else if (task->max_milliseconds > 0)
        judge(score, 1e3 * ours.seconds, "ms", AT_MOST, task->max_milliseconds);
    else
        judge_in_yardsticks(task, ours, score);
}

void run_job(const job *task, scoreboard *score)
{
    static void (*const runners[])(const job *, scoreboard *) = {
        [JOB_TABLE] = run_table,          [JOB_SMALL_TABLE] = run_table,
        [JOB_START_UP] = run_start_up,    [JOB_PRINT] = run_print,
        [JOB_VARIANT] = run_variant,      [JOB_COMMAND] = run_in_yardsticks,
        [JOB_FLOAT] = run_against_floats, [JOB_SHARE] = run_share,
        [JOB_GROWTH] = run_growth,        [JOB_UNLIKE_TABLE] = run_unlike_table,
        [JOB_PYTHON] = run_python,
    };
    if (task->prepare)
        run_once(&(command){{"sh", "-ec", task->prepare}});
    runners[task->kind](task, score);
}
