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

static double limit_in_file(const char *root, const char *group, const char *name)
{
    char path[1200];
    char line[32];
    (void)snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const unsigned long long bytes = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    (void)fclose(file);
    return bytes > 0 ? (double)bytes : INFINITY;
}

/* A limit binds from the process's own group or from any above it. */
static double least_limit_above(const char *root, char *group, const char *name)
{
    double least = limit_in_file(root, group, name);
    for (char *slash = strrchr(group, '/'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        least = fmin(least, limit_in_file(root, group, name));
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

static double resource_bytes(int resource)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur;
}

static double max_bytes(const ndice_ctx *ctx, double wanted)
{
    if (ctx->max_memory != 0)
        return fmin((double)ctx->max_memory, ADDRESSABLE_BYTES);
    if (wanted <= ALWAYS_AVAILABLE_BYTES)
        return ALWAYS_AVAILABLE_BYTES;
    const double ram = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double process = fmin(resource_bytes(RLIMIT_AS), resource_bytes(RLIMIT_DATA));
    return DEFAULT_MEMORY_SHARE * fmin(fmin(ram, cgroup_bytes()), process);
}

static double max_seconds(const ndice_ctx *ctx)
{
    if (ctx->max_work == UINT64_MAX)
        return INFINITY;
    return ctx->max_work != 0 ? (double)ctx->max_work : DEFAULT_MAX_SECONDS;
}

typedef struct {
    double size;
    const char *name;
} unit;

static const unit byte_units[] = {{0x1p50, "PiB"}, {0x1p40, "TiB"}, {0x1p30, "GiB"},
                                  {0x1p20, "MiB"}, {0x1p10, "KiB"}, {1, "bytes"}};
static const unit time_units[] = {
    {31557600, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}, {1, "seconds"}};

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
    const double count = fmin(value / units->size, 1e300);
    (void)snprintf(out.text, sizeof out.text, count < 1e7 ? "about %.0f %s" : "about %.0e %s",
                   count, units->name);
    return out;
}

ndice_status nd_admit(nd_cost cost, ndice_ctx *ctx)
{
    const double bytes = max_bytes(nd_settings(ctx), cost.bytes);
    if (!(cost.bytes <= bytes))
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs %s of memory, and the limit is %s",
                       describe(cost.bytes, byte_units).text, describe(bytes, byte_units).text);
    const double seconds = max_seconds(nd_settings(ctx));
    if (!(cost.nanoseconds * 1e-9 <= seconds))
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "this needs %s of work, and the limit is %s",
                       describe(cost.nanoseconds * 1e-9, time_units).text,
                       describe(seconds, time_units).text);
    return NDICE_OK;
}

bool nd_is_affordable(nd_cost cost, const ndice_ctx *ctx)
{
    return cost.nanoseconds * 1e-9 <= max_seconds(nd_settings(ctx)) &&
           cost.bytes <= max_bytes(nd_settings(ctx), cost.bytes);
}
