/* What a prepared roll keeps between its questions. */
#include "plan/roll.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plan/joint.h"
#include "plan/query.h"
#include "poly/tuning.h"
#include "push/depth.h"
#include "push/given.h"
#include "push/loop.h"

/* An endless roll's table that is smaller than this is followed half as far again as it must be, so
 * that questions in ascending order do not each start afresh. */
static const double SMALL_TABLE_BYTES = 1 << 20;

ndice_status ndice_roll_new(ndice_roll **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    *out = nd_allocate(1, sizeof **out);
    if (!*out)
        return ND_OUT_OF_MEMORY(ctx);
    ndice_ctx fallback;
    const ndice_status status =
        nd_evaluation_init(&(*out)->evaluation, expr, nd_begin_job(ctx, &fallback));
    if (status != NDICE_OK) {
        ndice_roll_free(*out);
        *out = NULL;
    } else if (!(*out)->evaluation.evaluator.graph.root->has_given) {
        (*out)->pushed_root = (*out)->evaluation.evaluator.graph.root;
    }
    return nd_explain(status, ctx);
}

void ndice_roll_free(ndice_roll *roll)
{
    if (!roll)
        return;
    ndice_roll_free(roll->checked);
    nd_table_release(roll->table);
    nd_table_release(roll->published);
    nd_table_release(roll->residues);
    nd_survey_release(&roll->survey);
    nd_push_release(&roll->push);
    nd_evaluation_release(&roll->evaluation);
    free(roll);
}

bool ndice_roll_is_endless(const ndice_roll *roll)
{
    return roll->evaluation.is_endless;
}

ndice_status nd_roll_for(ndice_roll **roll, ndice_ctx *ctx)
{
    ndice_roll *original = *roll;
    if (!nd_settings(ctx)->check)
        return NDICE_OK;
    if (!original->checked)
        ND_TRY(ndice_roll_new(&original->checked, original->evaluation.expr, ctx));
    original->checked->original = original;
    *roll = original->checked;
    return NDICE_OK;
}

static double own_bytes(const ndice_roll *roll)
{
    if (!roll)
        return 0;
    return nd_evaluation_bytes(&roll->evaluation) + roll->push.bytes + roll->survey_bytes +
           (roll->table ? roll->table->bytes : 0) + (roll->residues ? roll->residues->bytes : 0) +
           (roll->published && roll->published != roll->table ? roll->published->bytes : 0);
}

double nd_roll_bytes(const ndice_roll *roll)
{
    return own_bytes(roll) + own_bytes(roll->checked) + own_bytes(roll->original);
}

nd_progress nd_roll_meter(const ndice_roll *roll, ndice_ctx *ctx)
{
    return (nd_progress){.ctx = ctx, .threads = 1, .bytes_held = nd_roll_bytes(roll)};
}

nd_push *nd_roll_push(ndice_roll *roll, nd_progress *progress)
{
    roll->push.evaluator = &roll->evaluation.evaluator;
    roll->push.evaluator->progress = progress;
    return &roll->push;
}

ndice_status nd_roll_prepare_push(ndice_roll *roll, nd_progress *progress)
{
    const nd_vertex *root = roll->evaluation.evaluator.graph.root;
    if (roll->pushed_root || !root->has_endless)
        return roll->pushed_root ? NDICE_OK : NDICE_ERROR_NO_METHOD;
    const ndice_ctx before = *progress->ctx;
    nd_push *push = nd_roll_push(roll, progress);
    const ndice_status status =
        nd_push_finish(push, nd_without_given(&roll->pushed_root, push, root));
    if (status == NDICE_ERROR_NO_METHOD)
        *progress->ctx = before;
    return status;
}

const nd_facts *nd_roll_sampling(ndice_roll *roll, const ndice_ctx *ctx)
{
    const nd_vertex *root = roll->evaluation.evaluator.graph.root;
    if (!nd_is_sampling(root))
        return NULL;
    ndice_ctx unheard = *ctx;
    nd_progress progress = nd_roll_meter(roll, &unheard);
    progress.is_silent = true;
    const nd_facts *facts = NULL;
    const ndice_status status = nd_sampling_facts(&facts, nd_roll_push(roll, &progress), root);
    roll->push.evaluator->progress = NULL;
    return status == NDICE_OK ? facts : NULL;
}

static nd_patience patience_for(const ndice_query *query)
{
    nd_default_remainder storage;
    const bool is_bounded = query && !nd_query_need(query, &storage).remainder &&
                            query->modulus == 0 && !nd_query_shows_any(query, ND_NEEDS_WAYS);
    return is_bounded ? ND_BOUNDED : ND_THOROUGH;
}

static ndice_status survey_loops(ndice_roll *roll, nd_patience patience, nd_progress *progress)
{
    nd_evaluator *evaluator = &roll->evaluation.evaluator;
    const nd_vertex *root = evaluator->graph.root;
    if (!evaluator->graph.has_loops || evaluator->loops.is_settled ||
        evaluator->loops.patience >= patience)
        return NDICE_OK;
    nd_roll_drop_table(roll, progress);
    nd_push_forget_loops(nd_roll_push(roll, progress));
    const ndice_status status = nd_survey_loops(patience, evaluator);
    nd_evaluation_describe(&roll->evaluation, progress->ctx);
    roll->pushed_root = root->has_given ? NULL : root;
    return nd_explain(status, progress->ctx);
}

ndice_status nd_roll_survey_loops(ndice_roll *roll, const ndice_query *query, nd_progress *progress)
{
    nd_evaluator *evaluator = &roll->evaluation.evaluator;
    ND_TRY(survey_loops(roll, patience_for(query), progress));
    if (!evaluator->loops.boundless || evaluator->loops.patience == ND_THOROUGH)
        return NDICE_OK;
    nd_default_remainder storage;
    evaluator->progress = progress;
    const nd_bound bound =
        nd_bound_for_need(evaluator->graph.root, nd_query_need(query, &storage), evaluator);
    return nd_merits_thorough_survey(bound.cost, evaluator)
               ? survey_loops(roll, ND_THOROUGH, progress)
               : NDICE_OK;
}

static double dice_bytes(const nd_sum *sum)
{
    double bytes = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_die *die = &sum->factors.items[i].die;
        for (size_t run = 0; run < die->run_count; run++)
            bytes += (double)(sizeof(nd_run) + 8 * mpz_size(die->runs[run].weight));
        bytes += sizeof(nd_factor) + ND_ALLOCATION_BYTES * ((double)die->run_count + 1);
    }
    return bytes;
}

static ndice_status survey_sum(ndice_roll *roll, nd_progress *progress)
{
    ND_TRY(nd_evaluation_sum(&roll->survey.sum, &roll->evaluation, progress));
    /* The survey holds each die again, as its mirror image. */
    const double bytes = 2 * dice_bytes(&roll->survey.sum);
    ND_TRY(nd_admit_step(progress, (nd_cost){0, bytes}));
    ND_TRY(nd_survey_complete(&roll->survey));
    roll->survey_bytes = bytes + (double)(roll->survey.support.count * sizeof(nd_stretch));
    nd_hold_bytes(progress, roll->survey_bytes);
    return NDICE_OK;
}

ndice_status nd_roll_survey(ndice_roll *roll, nd_progress *progress)
{
    if (roll->has_survey)
        return NDICE_OK;
    const ndice_status status = survey_sum(roll, progress);
    roll->has_survey = status == NDICE_OK;
    if (!roll->has_survey)
        nd_survey_release(&roll->survey);
    return status;
}

void nd_roll_drop_table(ndice_roll *roll, nd_progress *progress)
{
    if (roll->table && roll->table->users == 1)
        nd_release_bytes(progress, roll->table->bytes);
    nd_table_release(roll->table);
    roll->table = NULL;
}

void nd_roll_keep(ndice_roll *roll, nd_table *table, nd_progress *progress)
{
    nd_roll_drop_table(roll, progress);
    table->dist.hides_counts = roll->evaluation.is_endless;
    nd_table_finish(table);
    nd_hold_bytes(progress, table->bytes);
    roll->table = table;
}

nd_need nd_roll_need(const ndice_roll *roll, nd_need need)
{
    const nd_table *so_far = roll->table;
    if (!roll->evaluation.bound.is_unbounded)
        return ND_NEED_ALL;
    if (so_far && so_far->bytes < SMALL_TABLE_BYTES) {
        const nd_int128 known = nd_dist_unknown_from(&so_far->dist);
        const nd_int128 farther = known + (known - nd_dist_lowest(&so_far->dist)) / 2;
        if (farther > need.exact_through && nd_is_outcome(4 * farther))
            need.exact_through = (int64_t)farther;
    }
    return need;
}

ndice_status nd_roll_follow(int64_t *unknown_from, ndice_roll *roll, nd_need need,
                            nd_progress *progress)
{
    nd_evaluation *evaluation = &roll->evaluation;
    if (roll->table && nd_evaluation_cut(unknown_from, evaluation, &roll->table->dist, need))
        return NDICE_OK;
    nd_need wanted = nd_roll_need(roll, need);
    nd_push *push = nd_roll_push(roll, progress);
    const double enough = nd_depth_for_need(push, evaluation->evaluator.graph.root, wanted).reach;
    ND_TRY(nd_push_finish(push, NDICE_OK));
    wanted.enough_reach = isinf(enough) ? 0 : (int64_t)enough;
    nd_roll_drop_table(roll, progress);
    nd_table *table = nd_table_new();
    ndice_status status = table ? nd_evaluation_table(&table->dist, evaluation, wanted, progress)
                                : NDICE_ERROR_MEMORY;
    if (status == NDICE_OK && evaluation->width > 1)
        status = nd_table_order_results(table, evaluation, progress);
    if (status != NDICE_OK) {
        nd_table_release(table);
        return status;
    }
    nd_roll_keep(roll, table, progress);
    (void)nd_evaluation_cut(unknown_from, evaluation, &table->dist, need);
    return NDICE_OK;
}
