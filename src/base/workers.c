/* Worker threads, and the gates that order their steps. */
#include "base/workers.h"

#include <mpfr.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

enum {
    /* A turn is often over in tens of microseconds, sooner than a sleeping thread would wake. To
     * yield instead would give a whole time slice away on a busy machine. */
    LOOKS_BEFORE_SLEEP = 150000,
    /* Ample for GMP's temporaries, and little of a limited address space. */
    STACK_BYTES = 2 << 20
};

typedef struct {
    nd_task_fn task;
    void *data;
    size_t count;
    atomic_size_t next;
} task_list;

typedef struct {
    task_list *tasks;
    pthread_t thread;
    ndice_ctx ctx;
    nd_progress progress;
    ndice_status status;
} helper;

static ndice_status take_tasks(task_list *tasks, nd_progress *progress)
{
    for (size_t index = tasks->next++; index < tasks->count; index = tasks->next++) {
        const ndice_status status = tasks->task(index, tasks->data, progress);
        if (status != NDICE_OK) {
            nd_progress_root(progress)->stopped = true;
            tasks->next = tasks->count;
            return status;
        }
    }
    return NDICE_OK;
}

static void *help(void *argument)
{
    helper *self = argument;
    self->status = take_tasks(self->tasks, &self->progress);
    return NULL;
}

static size_t start_helpers(helper *helpers, size_t wanted, task_list *tasks, nd_progress *progress)
{
    pthread_attr_t attributes;
    if (!helpers || pthread_attr_init(&attributes) != 0)
        return 0;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 0;
    for (; started < wanted; started++) {
        helper *next = &helpers[started];
        next->tasks = tasks;
        next->ctx = *nd_settings(progress->ctx);
        next->progress.ctx = &next->ctx;
        next->progress.threads = progress->threads;
        next->progress.root = nd_progress_root(progress);
        if (pthread_create(&next->thread, &attributes, help, next) != 0)
            break;
    }
    (void)pthread_attr_destroy(&attributes);
    return started;
}

ndice_status nd_for_each(size_t count, nd_task_fn task, void *data, nd_progress *progress)
{
    task_list tasks = {task, data, count, 0};
    const unsigned threads = progress->threads;
    const size_t workers = ND_MIN(threads, count);
    /* An MPFR built without thread-local storage has one exponent range for all threads. */
    if (workers < 2 || !mpfr_buildopt_tls_p())
        return take_tasks(&tasks, progress);

    progress->threads = (unsigned)(threads / workers);
    helper *helpers = nd_allocate(workers - 1, sizeof *helpers);
    const size_t started = start_helpers(helpers, workers - 1, &tasks, progress);
    ndice_status status = take_tasks(&tasks, progress);
    progress->threads = threads;
    for (size_t i = 0; i < started; i++) {
        (void)pthread_join(helpers[i].thread, NULL);
        progress->unreported += helpers[i].progress.unreported;
        /* A thread that was only stopped by another's failure must not hide it. */
        if (helpers[i].status != NDICE_OK &&
            (status == NDICE_OK || status == NDICE_ERROR_CANCELLED)) {
            status = helpers[i].status;
            nd_set_error(progress->ctx, "%s", helpers[i].ctx.error);
        }
    }
    free(helpers);
    return status == NDICE_OK ? nd_progress_report(progress) : status;
}

void nd_gate_enter(nd_gate *gate, uint64_t ticket)
{
    for (int looks = 0; looks < LOOKS_BEFORE_SLEEP && gate->turn + 1 >= ticket; looks++)
        if (gate->turn == ticket)
            return;
    (void)pthread_mutex_lock(&gate->mutex);
    gate->sleepers++;
    while (gate->turn != ticket)
        (void)pthread_cond_wait(&gate->moved, &gate->mutex);
    gate->sleepers--;
    (void)pthread_mutex_unlock(&gate->mutex);
}

/* A sleeper counts itself before it reads the turn, so one that missed this turn is seen here. */
void nd_gate_leave(nd_gate *gate)
{
    gate->turn++;
    if (gate->sleepers > 0) {
        (void)pthread_mutex_lock(&gate->mutex);
        (void)pthread_cond_broadcast(&gate->moved);
        (void)pthread_mutex_unlock(&gate->mutex);
    }
}

void nd_gate_destroy(nd_gate *gate)
{
    (void)pthread_mutex_destroy(&gate->mutex);
    (void)pthread_cond_destroy(&gate->moved);
}
