/* Draws and erases the line of progress, in turn with output to the same screen. */
#include "progress.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "terminal.h"

static const double QUIET_SECONDS = 1;
static const double REDRAW_SECONDS = 0.25;

#define CLEAR_LINE "\r\033[K"

/* The lock guards the screen and next_draw. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double start, next_draw;
static double parts_done, part_count = 1;
static atomic_bool is_drawn;

static double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool put(const char *text, size_t length)
{
    return write(STDERR_FILENO, text, length) > 0;
}

void progress_erase(void)
{
    if (atomic_exchange(&is_drawn, false))
        put(CLEAR_LINE, sizeof CLEAR_LINE - 1);
}

static void describe_time_left(char *text, size_t size, double seconds)
{
    static const struct {
        const char *name;
        double seconds, most;
    } units[] = {{"s", 1, 99}, {"min", 60, 99}, {"h", 3600, 99}, {"days", 86400, 9999}};
    *text = '\0';
    for (size_t i = 0; i < sizeof units / sizeof *units && !*text; i++) {
        const double count = fmax(1, round(seconds / units[i].seconds));
        if (count <= units[i].most)
            (void)snprintf(text, size, ", about %.0f %s left", count, units[i].name);
    }
}

static void draw(double done, double elapsed)
{
    char left[32];
    describe_time_left(left, sizeof left, done > 0 ? elapsed * (1 - done) / done : INFINITY);
    char line[64];
    const size_t length = (size_t)snprintf(line, sizeof line, CLEAR_LINE "ndice: %d%% done%s",
                                           (int)(100 * done), left);
    /* A line that wrapped could not be erased. */
    const size_t room = sizeof CLEAR_LINE - 1 + terminal_width(STDERR_FILENO) - 1;
    atomic_store(&is_drawn, true);
    put(line, length < room ? length : room);
}

/* A job in the background would write over what the user is typing. */
static bool is_in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static bool show(double done, void *data)
{
    (void)data;
    pthread_mutex_lock(&lock);
    const double now = seconds_now();
    if (now >= next_draw) {
        next_draw = now + REDRAW_SECONDS;
        if (!is_in_background())
            draw((parts_done + done) / part_count, now - start);
    }
    pthread_mutex_unlock(&lock);
    return true;
}

bool progress_watch(ndice_ctx *ctx)
{
    if (!terminal_takes_escapes(STDERR_FILENO))
        return false;
    start = seconds_now();
    next_draw = start + QUIET_SECONDS;
    ndice_ctx_set_progress(ctx, show, NULL);
    return true;
}

void progress_set_part(double done, double count)
{
    parts_done = done;
    part_count = count;
    if (start > 0)
        show(0, NULL);
}

void progress_give_way(void)
{
    pthread_mutex_lock(&lock);
    progress_erase();
}

void progress_resume(bool is_line_finished)
{
    next_draw = is_line_finished ? seconds_now() + QUIET_SECONDS : INFINITY;
    pthread_mutex_unlock(&lock);
}
