/* Workers: independent tasks on several threads, and gates that put their steps
 * back in order. The planner decides how many threads a job gets. */
#ifndef ND_BASE_WORKERS_H
#define ND_BASE_WORKERS_H

#include <pthread.h>

#include "base/progress.h"

typedef ndice_status (*nd_task_fn)(size_t index, void *data, nd_progress *progress);

/* Runs the tasks 0..count-1, each once, starting them in order. Threads that the tasks cannot use
 * between them are shared out for their own use. The first failure stops the rest, and is returned
 * with its message. If a thread cannot be started, the others do its share. */
ndice_status nd_for_each(size_t count, nd_task_fn task, void *data, nd_progress *progress);

/* Lets the holders of the tickets 0, 1, 2... through, one at a time. */
typedef struct {
    _Alignas(64) atomic_uint_fast64_t turn;
    atomic_uint sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t moved;
} nd_gate;

#define ND_GATE_INITIALIZER                                                                        \
    {                                                                                              \
        0, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER                                  \
    }

void nd_gate_enter(nd_gate *gate, uint64_t ticket);
void nd_gate_leave(nd_gate *gate);
void nd_gate_destroy(nd_gate *gate);

#endif
