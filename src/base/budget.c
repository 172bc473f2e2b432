/* The limits on memory and work: their defaults, and the wording of a refusal. */
#include "base/budget.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/context.h"

static const double DEFAULT_MAX_SECONDS = 4 * 3600;
static const double DEFAULT_MEMORY_SHARE = 0.75;

/* Any running process has this much, so a small job never pays for asking the system. */
static const double ALWAYS_AVAILABLE_BYTES = 8 << 20;

/* No machine has more, and below it every size computed from an estimate fits size_t. */
static const double ADDRESSABLE_BYTES = 0x1p56;

/* The positive number that it starts with, or else infinity. */
static double number_in_file(const char *root, const char *group, const char *name)
{
    char path[1200];
    char line[32];
    (void)snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const unsigned long long number = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    (void)fclose(file);
    return number > 0 ? (double)number : INFINITY;
}

/* A limit binds from the process's own group or from any above it. */
static double least_limit_above(const char *root, char *group, const char *name)
{
    double least = number_in_file(root, group, name);
    for (char *slash = strrchr(group, '/'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        least = fmin(least, number_in_file(root, group, name));
    }
    return least;
}

static double cgroup_bytes(void)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return INFINITY;
    double least = INFINITY;
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *version1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            least = fmin(least, least_limit_above("/sys/fs/cgroup", line + 3, "memory.max"));
        else if (version1)
            least = fmin(least, least_limit_above("/sys/fs/cgroup/memory", version1 + 8,
                                                  "memory.limit_in_bytes"));
    }
    (void)fclose(file);
    return least;
}

static double system_bytes(void)
{
    const double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = space;
    (void)getrlimit(RLIMIT_AS, &space);
    (void)getrlimit(RLIMIT_DATA, &data);
    const double process = fmin((double)space.rlim_cur, (double)data.rlim_cur);
    return fmin(fmin(ram, cgroup_bytes()), process);
}

double nd_address_space_left(void)
{
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const double pages = number_in_file("/proc/self", "", "statm");
    return (double)space.rlim_cur - (isinf(pages) ? 0 : pages * (double)sysconf(_SC_PAGESIZE));
}

static double max_bytes(ndice_ctx *ctx, double wanted)
{
    const double chosen = fmin((double)nd_settings(ctx)->max_memory, ADDRESSABLE_BYTES);
    if (!nd_asks_system(ctx))
        return chosen;
    if (wanted <= ALWAYS_AVAILABLE_BYTES)
        return chosen != 0 ? chosen : ALWAYS_AVAILABLE_BYTES;
    if (!ctx)
        return DEFAULT_MEMORY_SHARE * system_bytes();
    if (ctx->system_memory == 0)
        ctx->system_memory = system_bytes();
    return chosen != 0 ? fmin(chosen, ctx->system_memory)
                       : DEFAULT_MEMORY_SHARE * ctx->system_memory;
}

double nd_max_bytes(ndice_ctx *ctx)
{
    return max_bytes(ctx, INFINITY);
}

double nd_max_seconds(const ndice_ctx *ctx)
{
    return nd_settings(ctx)->max_work != 0 ? ctx->max_work : DEFAULT_MAX_SECONDS;
}

typedef struct {
    double size;
    const char *name;
} unit;

static const unit byte_units[] = {{0x1p50, "PiB"}, {0x1p40, "TiB"}, {0x1p30, "GiB"},
                                  {0x1p20, "MiB"}, {0x1p10, "KiB"}, {1, "B"}};
static const unit time_units[] = {
    {31557600, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}, {1, "s"}};

typedef struct {
    char text[48];
} amount;

/* Whole numbers only, because a decimal point would follow the host program's locale. The units
 * descend to one of size 1. */
static amount describe(double value, const unit *units)
{
    while (units->size > 1 && value < 3 * units->size)
        units++;
    amount out;
    const double count = value / units->size;
    (void)snprintf(out.text, sizeof out.text, count < 1e7 ? "about %.0f %s" : "about %.0e %s",
                   count, units->name);
    return out;
}

ndice_status nd_admit(nd_cost cost, ndice_ctx *ctx)
{
    const double bytes = max_bytes(ctx, cost.bytes);
    if (cost.bytes == INFINITY)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs more memory than can be counted");
    if (!(cost.bytes <= bytes))
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs %s of memory, and the limit is %s",
                       describe(cost.bytes, byte_units).text, describe(bytes, byte_units).text);
    if (cost.nanoseconds == INFINITY)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs more work than can be counted");
    const double seconds = nd_max_seconds(ctx);
    if (!(cost.nanoseconds * 1e-9 <= seconds))
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs %s of work, and the limit is %s",
                       describe(cost.nanoseconds * 1e-9, time_units).text,
                       describe(seconds, time_units).text);
    return NDICE_OK;
}

ndice_status nd_admit_allocation(double bytes, ndice_ctx *ctx)
{
    if (bytes < ND_SMALL_STEP_BYTES || !nd_asks_system(ctx))
        return NDICE_OK;
    const double left = nd_address_space_left();
    if (bytes <= left)
        return NDICE_OK;
    return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                   "this needs %s more of memory, and the process's limit leaves %s",
                   describe(bytes, byte_units).text, describe(fmax(left, 0), byte_units).text);
}

ndice_status nd_refuse_more_work(ndice_ctx *ctx)
{
    return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                   "this needs more work than was estimated, and the limit is %s",
                   describe(nd_max_seconds(ctx), time_units).text);
}

ndice_status nd_admit_integer(double bits, ndice_ctx *ctx)
{
    if (bits <= ND_MAX_INTEGER_BITS)
        return NDICE_OK;
    return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs one integer of %s, and GMP's limit is %s",
                   describe(bits / 8, byte_units).text,
                   describe(ND_MAX_INTEGER_BITS / 8, byte_units).text);
}

bool nd_is_affordable(nd_cost cost, ndice_ctx *ctx)
{
    return cost.nanoseconds * 1e-9 <= nd_max_seconds(ctx) &&
           cost.bytes <= max_bytes(ctx, cost.bytes);
}
