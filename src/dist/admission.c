/* Admits questions and their steps. */
#include "dist/admission.h"

#include <stdlib.h>

#include "base/memory.h"
#include "poly/tuning.h"

/* The work that a question in doubt may do before it is judged. */
static const double DOUBT_NS = 1.5e8;
static const double PROLONGED_DOUBT_NS = 6e8;

/* A bound on memory is up to about so many times the truth. Within that, the steps decide. */
static const double MEMORY_SLACK = 3;

/* A forecast of memory can be a thousand times too high, so it refuses no work that holds less. */
static const double DOUBTED_BYTES = 128 << 20;

struct nd_measured {
    nd_range range;
    double rows; /* 0 if it is not known */
    double bits;
};

ndice_status nd_begin_question(const nd_vertex *vertex, const nd_bound *bound, bool wants_table,
                               nd_evaluator *evaluator)
{
    nd_progress *progress = evaluator->progress;
    const nd_cost cost = wants_table ? bound->cost : bound->terms_cost;
    if (!bound->has_operations || !bound->too_far)
        ND_TRY(nd_bound_admit(bound, evaluator->graph.expr, progress->ctx));
    if (!bound->too_far && nd_step_fits(progress, cost)) {
        nd_progress_expect(progress, cost.nanoseconds);
    } else if (!evaluator->doubted) {
        evaluator->doubted = vertex;
        evaluator->wants_table = wants_table;
        evaluator->doubt_ends_at = nd_work_done(progress) + DOUBT_NS;
        evaluator->is_doubt_prolonged = false;
        evaluator->measured = nd_allocate((size_t)vertex->index + 1, sizeof *evaluator->measured);
        if (!evaluator->measured)
            return NDICE_ERROR_MEMORY;
        evaluator->measured_count = (size_t)vertex->index + 1;
    }
    return NDICE_OK;
}

void nd_prolong_doubt(nd_evaluator *evaluator)
{
    if (!evaluator->is_doubt_prolonged)
        evaluator->doubt_ends_at += PROLONGED_DOUBT_NS - DOUBT_NS;
    evaluator->is_doubt_prolonged = true;
}

void nd_end_question(nd_evaluator *evaluator)
{
    free(evaluator->measured);
    evaluator->measured = NULL;
    evaluator->measured_count = 0;
    evaluator->doubted = NULL;
}

void nd_measure(const nd_vertex *vertex, const ndice_dist *table, nd_evaluator *evaluator)
{
    if (vertex->index >= evaluator->measured_count || table->is_open ||
        !nd_names_are_empty(&vertex->free_names))
        return;
    const nd_bound real = nd_bound_of_table(table);
    evaluator->measured[vertex->index] = (struct nd_measured){real.range, real.rows, real.bits};
}

void nd_use_measurement(nd_bound *bound, const nd_vertex *vertex, const nd_evaluator *evaluator)
{
    if (vertex->index >= evaluator->measured_count || evaluator->measured[vertex->index].rows == 0)
        return;
    const struct nd_measured *real = &evaluator->measured[vertex->index];
    const nd_cost held = {0, nd_table_bytes(real->rows, real->bits)};
    *bound = (nd_bound){.range = real->range,
                        .is_tight = true,
                        .has_operations = bound->has_operations,
                        .rows = real->rows,
                        .bits = real->bits,
                        .largest_prime = bound->largest_prime,
                        .dice = 1,
                        .faces = fmin(bound->faces, real->rows),
                        .terms_cost = held};
}

static ndice_status judge_doubt(double step_ns, nd_evaluator *evaluator)
{
    nd_progress *progress = evaluator->progress;
    if (!evaluator->doubted || nd_work_done(progress) + step_ns <= evaluator->doubt_ends_at)
        return NDICE_OK;
    const nd_bound bound = nd_bound_of(evaluator->doubted, evaluator);
    const nd_cost cost = evaluator->wants_table ? bound.cost : bound.terms_cost;
    const bool fits =
        nd_step_fits(progress, (nd_cost){cost.nanoseconds, cost.bytes / MEMORY_SLACK});
    if (!fits && evaluator->is_doubt_prolonged && evaluator->bytes < DOUBTED_BYTES &&
        !bound.too_far && nd_step_fits(progress, (nd_cost){cost.nanoseconds, 0})) {
        if (progress->expected <= nd_work_done(progress))
            nd_progress_expect(progress, cost.nanoseconds);
        evaluator->doubt_ends_at = nd_work_done(progress) + step_ns + DOUBT_NS;
        return NDICE_OK;
    }
    nd_end_question(evaluator);
    ND_TRY(nd_bound_admit(&bound, evaluator->graph.expr, progress->ctx));
    if (!fits)
        return nd_admit_step(progress, cost);
    nd_progress_expect(progress, cost.nanoseconds);
    return NDICE_OK;
}

ndice_status nd_admit_work(nd_cost step, nd_evaluator *evaluator)
{
    nd_progress *progress = evaluator->progress;
    /* The evaluator's tables count against the limit, but need no new address space. */
    double *held = &nd_progress_root(progress)->bytes_held;
    const double by_others = *held;
    *held = by_others + evaluator->bytes;
    if (!nd_step_fits(progress, (nd_cost){0, step.bytes}))
        evaluator->bytes -= nd_memo_release(&evaluator->memo);
    *held = by_others + evaluator->bytes;
    const ndice_status status = nd_admit_step(progress, step);
    *held = by_others;
    ND_TRY(status);
    evaluator->peak_bytes = fmax(evaluator->peak_bytes, step.bytes + evaluator->bytes);
    return judge_doubt(step.nanoseconds, evaluator);
}

ndice_status nd_count_work(double nanoseconds, nd_evaluator *evaluator)
{
    ND_TRY(nd_progress_add(evaluator->progress, nanoseconds));
    return judge_doubt(0, evaluator);
}
