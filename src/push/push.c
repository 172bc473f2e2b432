/* The start of an event: checks the roll, and chooses between its own rules and those of a cut. */
#include "dist/play/chain.h"
#include "push/cut.h"

/* An answer that needs no cut is taken without weighing one, if it is this quick. */
static const double QUICK_UNCUT_NS = 50 * ND_QUICK_NS;

/* A cut of steps is a whole table, and must be made again ever deeper for a small chance. */
static const double QUICK_STEPS_NS = 2000 * ND_QUICK_NS;

nd_window nd_window_of(int64_t at_least, int64_t at_most)
{
    return (nd_window){at_least == INT64_MIN ? -ND_INFINITE : ND_MAX(at_least, -ND_FARTHEST),
                       at_most == INT64_MAX ? ND_INFINITE : ND_MIN(at_most, ND_FARTHEST)};
}

static bool is_refusal(ndice_status status)
{
    return status == NDICE_ERROR_NO_METHOD || status == NDICE_ERROR_LIMIT;
}

/* Leaves in `asked` the roll, or the cut of it, on which the rule is to be run. */
static ndice_status choose_roll(const nd_vertex **asked, nd_push_tally *tally, nd_rule *rule,
                                size_t precision, nd_push *push, nd_window event)
{
    const nd_vertex *roll = *asked;
    ND_TRY(nd_check_roll(push, roll));
    if (!roll->has_endless || precision == ND_UNROUNDED)
        return nd_cost_rule(tally, rule, precision, push, roll, event);
    /* To cost a rule can take long, so each is given no more than it would have to beat. */
    nd_push_tally quick = *tally;
    quick.budget.nanoseconds =
        fmin(quick.budget.nanoseconds, roll->kind == ND_STEPS ? QUICK_STEPS_NS : QUICK_UNCUT_NS);
    quick.budget.bytes = 0;
    ndice_status status = nd_cost_rule(&quick, rule, precision, push, roll, event);
    if (!is_refusal(status)) {
        quick.budget = tally->budget;
        *tally = quick;
        return status;
    }
    const nd_vertex *cut = NULL;
    nd_push_tally of_cut = *tally;
    ndice_status cut_status = nd_cut(&cut, push, roll, precision);
    if (cut_status == NDICE_OK)
        cut_status = nd_cost_rule(&of_cut, rule, precision, push, cut, event);
    if (cut_status != NDICE_OK && !is_refusal(cut_status))
        return cut_status;
    if (status == NDICE_ERROR_LIMIT &&
        (cut_status != NDICE_OK || of_cut.cost.nanoseconds > QUICK_UNCUT_NS)) {
        tally->budget = cut_status == NDICE_OK ? of_cut.cost : tally->budget;
        status = nd_cost_rule(tally, rule, precision, push, roll, event);
        if (!is_refusal(status))
            return status;
    }
    ND_TRY(cut_status);
    *asked = cut;
    *tally = of_cut;
    tally->encloses = true;
    return NDICE_OK;
}

static ndice_status explain(ndice_status status, nd_push *push, const nd_vertex *roll,
                            size_t precision)
{
    if (status != NDICE_ERROR_NO_METHOD || precision != ND_UNROUNDED || !roll->has_endless)
        return status;
    if (push->evaluator->loops.boundless)
        return nd_refuse_boundless(push->evaluator);
    return ND_FAIL_IN(push->evaluator, roll->offset, status,
                      "no exact chance is known for these endless dice; ask for a rounded one, as "
                      "with --show decimal, or cap them, " ND_CAPPING_ADVICE);
}

ndice_status nd_push_estimate(nd_push_tally *tally, nd_push *push, const nd_vertex *roll,
                              nd_window event, size_t precision)
{
    return explain(choose_roll(&roll, tally, nd_event_chance, precision, push, event), push, roll,
                   precision);
}

static ndice_status answer(nd_chance *out, nd_rule *rule, nd_push *push, const nd_vertex *roll,
                           nd_window event)
{
    const nd_vertex *asked = roll;
    nd_push_tally tally = {.budget = {INFINITY, 0}};
    ndice_status status = choose_roll(&asked, &tally, rule, out->precision, push, event);
    if (status == NDICE_OK)
        status = nd_admit_step(nd_push_progress(push), tally.cost);
    if (status == NDICE_OK)
        status = rule(out, push, asked, event);
    /* The estimate may have counted on a table that the evaluator then refused. */
    if (status == NDICE_ERROR_NO_METHOD && asked->has_endless && out->precision != ND_UNROUNDED) {
        status = nd_cut(&asked, push, roll, out->precision);
        if (status == NDICE_OK)
            status = rule(out, push, asked, event);
    }
    if (status == NDICE_OK && asked != roll)
        nd_chance_blur(out, -(int64_t)out->precision);
    return explain(status, push, roll, out->precision);
}

ndice_status nd_push_chance(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    return answer(out, nd_event_chance, push, roll, event);
}

ndice_status nd_push_chance_against(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                    nd_window event)
{
    return answer(out, nd_event_chance_against, push, roll, event);
}
