/* Runs ndice and its rivals on the same jobs. It fails if they disagree; a missed target is only
 * marked, since times depend on the machine. Usage: bench [--list] [GROUP]... */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "contest.h"
#include "paths.h"

enum {
    EXIT_USAGE = 2
};

static void print_processor(void)
{
    char line[256];
    const char *name = "unknown";
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strstr(line, "model name") == line) {
            line[strcspn(line, "\n")] = '\0';
            name = colon + 2;
            break;
        }
    }
    if (file)
        (void)fclose(file);
    printf("Processor: %s, %ld online\n", name, sysconf(_SC_NPROCESSORS_ONLN));
}

static bool is_group(const char *name)
{
    for (size_t i = 0; i < job_count; i++)
        if (strcmp(jobs[i].group, name) == 0)
            return true;
    return false;
}

/* With no groups named, every job is chosen. */
static bool is_chosen(const job *task, char *const *groups)
{
    for (char *const *group = groups; *group; group++)
        if (strcmp(task->group, *group) == 0)
            return true;
    return !*groups;
}

static void list_jobs(char *const *groups)
{
    for (size_t i = 0; i < job_count; i++)
        if (is_chosen(&jobs[i], groups))
            printf("%-10s %s\n", jobs[i].group, jobs[i].arguments);
}

static int run_jobs(char *const *groups)
{
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    if (chdir(SCRATCH_PATH) != 0 || setenv("NDICE", NDICE_COMMAND_PATH, 1) != 0)
        err(EXIT_FAILURE, SCRATCH_PATH);
    print_processor();
    const char *kernel = getenv("NDICE_KERNEL");
    printf("NDICE_KERNEL: %s\n", kernel ? kernel : "unset; avx2 or portable would time that path");
    puts("Each time is the best of its runs, beside the process's peak resident memory.");
    scoreboard score = {0};
    for (size_t i = 0; i < job_count; i++)
        if (is_chosen(&jobs[i], groups))
            run_job(&jobs[i], &score);
    printf("\nTargets: %d met, %d missed. Disagreements: %d.\n", score.targets_met,
           score.targets_missed, score.disagreements);
    return score.disagreements == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    const bool listing = argc > 1 && strcmp(argv[1], "--list") == 0;
    char *const *groups = argv + (listing ? 2 : 1);
    for (char *const *group = groups; *group; group++)
        if (!is_group(*group))
            errx(EXIT_USAGE, "no group '%s'; usage: bench [--list] [GROUP]...", *group);
    if (!listing)
        return run_jobs(groups);
    list_jobs(groups);
    return EXIT_SUCCESS;
}
