/* However a job is split, among threads or into shards, its bytes are those of the whole. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/shell.h"
#include "support/harness.h"

/* Each is large enough to be given to threads. */
static const char *const threaded_jobs[] = {
    "6000d6 --show count",
    "2000d6 --show fraction --check",
    "2000d6 --format csv",
    "2000d6 --format json",
    "4000d6 --quantity cdf --show count,sci",
    "'4000d{1:3,2:1,4:2,5:7}' --show count,decimal",
    "1800d4+1800d6+900d20 --show count",
    "12000d6 --from 37000 --to 47000 --show count",
    "600d6 --show count --method convolve",
    "50000d6 --at 175000 --show count",
    "'binom(100000,1/3)' --at-most 33000 --show count",
};

static const char *const sharded_jobs[] = {
    "300d6 --header",
    "300d6 --format csv --check",
    "300d6 --quantity cdf",
    "301d5 --quantity at-least --show count,sci",
    "8000d6 --show count",
    "40d4+40d6-40d20",
    "'200d{1:3,2:1,4:2,5:7}' --quantity sf",
    "'binom(500,1/3)'",
    "'100d{-5,5,15}'",
    "'12d{0,1,1000000000000}'",
    "'3d{-1000000000000000000,0,1000000000000000000}'",
    "1000d6 --from 3400 --to 3700",
    "1000d6 --from 5990 --quantity cdf --header",
    "100d4+100d6 --to 400",
    "100d6 --method convolve",
    "d3",
};

/* The script has the job's arguments as "$@", and its one-thread output in the file "whole". It
 * prints only what is wrong. */
static void expect_silence(const char *job, const char *script)
{
    char *command = NULL;
    ck_assert_int_gt(asprintf(&command,
                              "set -- %s; run() { ndice \"$@\" || echo exit $? >&2; }; "
                              "run \"$@\" --threads 1 >whole; test -s whole || echo no output; %s",
                              job, script),
                     0);
    shell_enter();
    char *faults = shell_run(command);
    shell_leave();
    ck_assert_msg(*faults == '\0', "ndice %s: %.2000s", job, faults);
    free(faults);
    free(command);
}

START_TEST(threads_change_no_byte)
{
    expect_silence(threaded_jobs[_i], "for n in 2 3 8; do"
                                      "  run \"$@\" --threads $n | cmp - whole || echo $n threads; "
                                      "done");
}
END_TEST

START_TEST(shards_join_into_the_whole)
{
    expect_silence(sharded_jobs[_i],
                   "for n in 2 3 11; do"
                   "  for i in $(seq $n); do run \"$@\" --shard $i/$n --threads $i; done |"
                   "    cmp - whole || echo $n shards; "
                   "done");
}
END_TEST

/* Joining would also pass if one piece did all the work. */
START_TEST(shards_share_the_output)
{
    expect_silence("1000d6 --show count",
                   "for i in 1 2 3 4; do"
                   "  share=$((100 * $(run \"$@\" --shard $i/4 | wc -c) / $(wc -c <whole)));"
                   "  test $share -ge 12 && test $share -le 40 || echo piece $i has $share%; "
                   "done");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_change_no_byte, 0,
                        sizeof threaded_jobs / sizeof *threaded_jobs);
    tcase_add_loop_test(tests, shards_join_into_the_whole, 0,
                        sizeof sharded_jobs / sizeof *sharded_jobs);
    tcase_add_test(tests, shards_share_the_output);
}
