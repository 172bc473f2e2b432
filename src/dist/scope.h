/* What a part of an expression is worked out within. */
#ifndef ND_DIST_SCOPE_H
#define ND_DIST_SCOPE_H

#include "base/integers.h"
#include "base/progress.h"
#include "notation/tree.h"

/* A name's values: one while evaluating, and a range while estimating. */
typedef struct {
    int64_t low;
    int64_t high;
    bool is_open; /* it may be any value from `low` up */
} nd_binding;

typedef struct {
    const ndice_expr *expr;
    nd_progress *progress; /* with the context */
    int64_t reach;         /* how far above its least outcome an endless explosion is made exact */
    int64_t reached;       /* the least that one was, which whole rolls make `reach` or more */
    double trial_ns;       /* the work that an estimate may still spend on small parts */
    double reach_per_bit;  /* the most that an explosion took to halve its remainder */
    bool has_endless_name; /* in an estimate: some name's range holds only as far as the reach */
    nd_binding names[NDICE_MAX_NESTING];
} nd_scope;

/* Fails with a message that gives a place in the expression's text. */
#define ND_FAIL_IN(scope, offset, status, ...)                                                     \
    (nd_set_error((scope)->progress->ctx, __VA_ARGS__),                                            \
     nd_set_error_place((scope)->progress->ctx, (scope)->expr->text, offset),                      \
     (ndice_status)(status))

#define ND_FAIL_ENDLESS(scope, node, what)                                                         \
    ND_FAIL_IN(scope, (node)->offset, NDICE_ERROR_NO_METHOD,                                       \
               "there is no exact answer at hand for %s; cap the explosion, as in explode(d6,20)", \
               what)

/* Not a failure: the answer depends on the remainder, so it takes a greater reach. */
#define ND_REACH_FARTHER NDICE_ERROR_NO_VALUE

static inline bool nd_is_endless_die(const nd_node *node)
{
    return node->kind == ND_NODE_EXPLODE && node->explode.kind != ND_EXPLODE_CAPPED;
}

/* Whether such dice are worked out all together, and not one die first. */
static inline bool nd_explodes_together(const nd_node *die, bool counted)
{
    return nd_is_endless_die(die) && (!counted || die->explode.kind == ND_EXPLODE_SEPARATE);
}

/* Whether its number is of the dice that stay, and whether those that go are the highest. */
static inline bool nd_keep_keeps(const nd_keep *keep)
{
    return keep->kind == ND_KEEP_HIGHEST || keep->kind == ND_KEEP_LOWEST;
}

static inline bool nd_keep_drops_highest(const nd_keep *keep)
{
    return keep->kind == ND_KEEP_LOWEST || keep->kind == ND_DROP_HIGHEST;
}

/* Whether a stands in the relation to b, given the sign of a - b. */
static inline bool nd_relation_holds(nd_relation relation, int order)
{
    static const bool holds[][3] = {
        [ND_EQUAL] = {0, 1, 0},   [ND_NOT_EQUAL] = {1, 0, 1}, [ND_LESS] = {1, 0, 0},
        [ND_AT_MOST] = {1, 1, 0}, [ND_GREATER] = {0, 0, 1},   [ND_AT_LEAST] = {0, 1, 1}};
    return holds[relation][order + 1];
}

/* The outcomes that a condition on one die matches. */
static inline nd_binding nd_matching(nd_condition condition)
{
    return (nd_binding){condition.relation == ND_AT_MOST ? INT64_MIN : condition.value,
                        condition.relation == ND_AT_LEAST ? INT64_MAX : condition.value, false};
}

#endif
