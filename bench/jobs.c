/* The jobs and their targets. Keep a group's rows together. */
#include "jobs.h"

#define MIXED_DICE "500d4+500d6+500d8+500d10+500d12+500d20"

const job jobs[] = {
    {"small", JOB_SMALL_TABLE, .arguments = "1000d6"},
    {"small", JOB_SMALL_TABLE, .arguments = "100d4+100d6+100d20"},
    {"small", JOB_PRINT, .arguments = "1000d6 --show count"},
    {"small", JOB_PRINT, .arguments = "1000d6 --show fraction"},
    {"small", JOB_VARIANT, "1000d6 --show count",
     .baseline = "1000d6 --show count --method convolve"},

    {"tables", JOB_TABLE, "10000d6", .min_speedup = 7, .max_half_tables = 1.3},
    {"tables", JOB_TABLE, "1000d100", .min_speedup = 70, .max_half_tables = 1.3},
    {"tables", JOB_TABLE, MIXED_DICE, .min_speedup = 25, .max_half_tables = 1.3},

    {"start-up", JOB_START_UP, "3d6", .max_time = 2},

    {"printing", JOB_PRINT, "10000d6 --show count", .min_speedup = 25},
    {"printing", JOB_PRINT, "10000d6 --show fraction", .min_speedup = 50},

    {"events", JOB_COMMAND, .arguments = "10000d6 --at 35000 --show fraction"},
};

const size_t job_count = sizeof jobs / sizeof jobs[0];
