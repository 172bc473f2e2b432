#include "measure.h"

#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

/* The first touch of fresh memory is very slow on a virtual machine, so one run says little. Quick
 * jobs repeat for LEAST_SECONDS; others run USUAL_RUNS times, unless they pass MOST_SECONDS. */
static const double LEAST_SECONDS = 0.3;
static const double MOST_SECONDS = 2.5;
static const int USUAL_RUNS = 5;

/* Takes the child's output. */
typedef void (*reader)(FILE *output, measurement *result);

static pid_t start_child(const command *contender, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child = 0;
    const char *program = contender->words[0];
    const int error =
        posix_spawnp(&child, program, &actions, NULL, (char *const *)contender->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        errx(EXIT_FAILURE, "cannot run %s: %s", program, strerror(error));
    return child;
}

/* Waits for the child, and gives its peak in bytes. */
static double finish_child(const command *contender, pid_t child)
{
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0)
        errx(EXIT_FAILURE, "%s failed", contender->words[0]);
    return 1024.0 * (double)usage.ru_maxrss;
}

static measurement run_discarding(const command *contender)
{
    const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (sink < 0)
        err(EXIT_FAILURE, "/dev/null");
    const double start = seconds_now();
    const double peak_bytes = finish_child(contender, start_child(contender, sink));
    const double seconds = seconds_now() - start;
    close(sink);
    return (measurement){.seconds = seconds, .peak_bytes = peak_bytes};
}

static measurement run_reading(const command *contender, reader read_output)
{
    int ends[2];
    FILE *output = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    if (!output)
        err(EXIT_FAILURE, "pipe");
    const pid_t child = start_child(contender, ends[1]);
    close(ends[1]);
    measurement result = {0};
    read_output(output, &result);
    result.peak_bytes = finish_child(contender, child);
    (void)fclose(output);
    return result;
}

static void read_summary(FILE *output, measurement *result)
{
    char line[128];
    char *next = fgets(line, sizeof line, output);
    if (next) {
        result->seconds = strtod(next, &next);
        result->digest = strtoull(next, &next, 10);
        result->table_bytes = strtod(next, &next);
    }
    if (!next || *next != '\n')
        errx(EXIT_FAILURE, "a contender gave no answer");
}

/* Each step is a bijection of the hash, so any one changed word changes the result. */
static void read_hash(FILE *output, measurement *result)
{
    static uint64_t block[8192];
    uint64_t hash = 0;
    for (size_t bytes = sizeof block; bytes == sizeof block; hash += bytes) {
        bytes = fread(block, 1, sizeof block, output);
        memset((char *)block + bytes, 0, sizeof block - bytes);
        for (size_t i = 0; i < sizeof block / sizeof *block; i++) {
            hash = (hash ^ block[i]) * UINT64_C(0x9e3779b97f4a7c15);
            hash ^= hash >> 32;
        }
    }
    result->digest = hash;
}

/* In blocks of the size that cat uses. */
static void read_and_discard(FILE *output, measurement *result)
{
    static char block[128 << 10];
    (void)result;
    while (read(fileno(output), block, sizeof block) > 0)
        continue;
}

static measurement run_piped(const command *contender)
{
    const double start = seconds_now();
    measurement result = run_reading(contender, read_and_discard);
    result.seconds = seconds_now() - start;
    return result;
}

static measurement run_table(const command *contender)
{
    return run_reading(contender, read_summary);
}

static bool wants_another_run(int runs, double spent)
{
    return spent < LEAST_SECONDS || (runs < USUAL_RUNS && spent < MOST_SECONDS);
}

static measurement best_of(measurement (*run)(const command *), const command *contender)
{
    const double start = seconds_now();
    measurement best = run(contender);
    for (int runs = 1; wants_another_run(runs, seconds_now() - start); runs++) {
        const measurement next = run(contender);
        if (next.digest != best.digest)
            errx(EXIT_FAILURE, "%s gave two different answers", contender->words[0]);
        best.seconds = fmin(best.seconds, next.seconds);
        best.peak_bytes = fmax(best.peak_bytes, next.peak_bytes);
    }
    return best;
}

measurement measure_table(const command *contender)
{
    return best_of(run_table, contender);
}

measurement measure_process(const command *contender)
{
    return best_of(run_discarding, contender);
}

measurement measure_piped(const command *contender)
{
    return best_of(run_piped, contender);
}

void run_once(const command *program)
{
    run_discarding(program);
}

uint64_t digest_output(const command *contender)
{
    return run_reading(contender, read_hash).digest;
}
