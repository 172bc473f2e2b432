/* The rules that turn an event of a vertex into events of its operands.
 *
 * A rule takes a closed vertex that is known to have no error, and an event that its hull leaves
 * open. NDICE_ERROR_NO_METHOD says that it does not apply. While push->tally is set, a dear step
 * only adds its cost there, and the chance that comes back means nothing.
 */
#ifndef ND_PUSH_EVENT_H
#define ND_PUSH_EVENT_H

#include "push/rewrite.h"

typedef ndice_status nd_rule(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event);

/* Any event, by its hull, its table or its rule, whichever is cheapest. */
nd_rule nd_event_chance;
/* The outcomes outside the event. */
nd_rule nd_event_chance_against;

nd_rule nd_sum_rule;
nd_rule nd_arithmetic_rule; /* a product or a quotient, or a sum of two */
nd_rule nd_if_rule;
nd_rule nd_let_rule;
nd_rule nd_extreme_rule;
nd_rule nd_keep_rule;

/* Runs a rule for its cost alone, and stops with NDICE_ERROR_LIMIT past the tally's budget. */
ndice_status nd_cost_rule(nd_push_tally *tally, nd_rule *rule, size_t precision, nd_push *push,
                          const nd_vertex *roll, nd_window event);

/* Takes the rule if it costs less than the other way, which may be ND_IMPOSSIBLE. */
ndice_status nd_take_cheaper(nd_chance *out, nd_rule *rule, nd_rule *other, nd_cost other_cost,
                             nd_push *push, const nd_vertex *roll, nd_window event);

/* In an estimate: adds a step's cost, and makes up its chance. */
ndice_status nd_put_off(nd_chance *out, nd_push *push, nd_cost cost);

/* Counts some small steps. An estimate gives up after a fixed number of them. */
ndice_status nd_push_steps(nd_push *push, size_t steps);

/* Halves a hull until the callback takes each piece, which it must if that is one value. */
typedef ndice_status (*nd_piece_fn)(bool *is_taken, nd_push *push, nd_hull piece, void *data);
ndice_status nd_split(nd_push *push, nd_hull whole, nd_piece_fn take, void *data);

/* A roll with the same chances, in which each part that has few outcomes but a dear or endless
 * table is a die. NULL if memory ran out. */
const nd_vertex *nd_shrink(nd_push *push, const nd_vertex *roll);

/* The error that the roll's table would give, if any. NDICE_ERROR_NO_METHOD if that is not known.
 */
ndice_status nd_check_roll(nd_push *push, const nd_vertex *roll);

#endif
