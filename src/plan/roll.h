/* A prepared roll: an expression, and what its questions have worked out so far. */
#ifndef ND_PLAN_ROLL_H
#define ND_PLAN_ROLL_H

#include "plan/table.h"
#include "poly/survey.h"
#include "push/sampling.h"

struct ndice_roll {
    nd_evaluation evaluation;
    nd_push push;
    const nd_vertex *pushed_root; /* with the same chances and no given; NULL until one is found */
    double pushed_ns; /* on questions that were pushed down, which its table would have saved */
    bool has_survey;
    nd_survey survey; /* of a sum; it never changes once it stands, so jobs borrow it */
    double survey_bytes;
    nd_table *table;     /* the farthest so far, or NULL */
    nd_table *published; /* the one that ndice_roll_dist has handed out, or NULL */
    nd_table *residues;  /* see cyclic_residues.h; or NULL */
    uint64_t residues_modulus;
    double spent_ns;      /* on a sum's questions, which its table would have saved */
    double table_ns;      /* what that table would cost, once it has been priced */
    ndice_roll *checked;  /* for checked questions, which may trust nothing unchecked; or NULL */
    ndice_roll *original; /* in that second roll, the first */
};

/* The roll that answers the context's questions. */
ndice_status nd_roll_for(ndice_roll **roll, ndice_ctx *ctx);

/* The meter for a new question, which holds what the roll keeps. */
nd_progress nd_roll_meter(const ndice_roll *roll, ndice_ctx *ctx);
double nd_roll_bytes(const ndice_roll *roll);

/* For pushing a question down, on that meter. */
nd_push *nd_roll_push(ndice_roll *roll, nd_progress *progress);

/* Sets `pushed_root`. NDICE_ERROR_NO_METHOD, with the message as it was, if only a table will do.
 */
ndice_status nd_roll_prepare_push(ndice_roll *roll, nd_progress *progress);

/* The facts of a roll that is one hypergeom or nbinom, with no error, if the context allows their
 * own routes; or else NULL. It leaves no message. */
const nd_facts *nd_roll_sampling(ndice_roll *roll, const ndice_ctx *ctx);

/* Surveys its loops as far as the query needs, or without one for statistics. This comes before all
 * else that a question asks of the roll, whose bounds it may change. */
ndice_status nd_roll_survey_loops(ndice_roll *roll, const ndice_query *query,
                                  nd_progress *progress);

/* Gives a sum its survey. */
ndice_status nd_roll_survey(ndice_roll *roll, nd_progress *progress);

/* What its next table is made for, which may be more than is needed. */
nd_need nd_roll_need(const ndice_roll *roll, nd_need need);

/* Gives any other roll a table that meets the need, and says where the need cuts it. */
ndice_status nd_roll_follow(int64_t *unknown_from, ndice_roll *roll, nd_need need,
                            nd_progress *progress);

/* Takes over one use of a table whose rows and total stand, in place of the last. */
void nd_roll_keep(ndice_roll *roll, nd_table *table, nd_progress *progress);
void nd_roll_drop_table(ndice_roll *roll, nd_progress *progress);

#endif
