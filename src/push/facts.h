/* What the passes keep of each vertex, and their way to the evaluator's tables. */
#ifndef ND_PUSH_FACTS_H
#define ND_PUSH_FACTS_H

#include "enclose/sampling.h"
#include "poly/survey.h"
#include "poly/tuning.h"
#include "push/push.h"
#include "push/series.h"

/* A table that takes less than this is worked out without weighing another way. */
#define ND_QUICK_NS 1e6

/* Past this, no table is kept only because it is quick or may be asked for again. */
#define ND_SPARE_TABLES_BYTES 0x1p24

typedef struct nd_facts {
    nd_hull hull;
    bool has_hull;
    bool is_checked;    /* for errors */
    bool is_expanded;   /* or admitted to be */
    bool has_no_table;  /* the evaluator has refused it */
    size_t costed_in;   /* the estimate that has paid for its table, or for its terms */
    nd_cost table_cost; /* 0 until known, as are the next four */
    nd_cost terms_cost;
    double table_bytes;
    double rows;
    bool has_operations; /* on dice, other than those of a sum */
    double ruled_ns;     /* spent on its rule, which its table would have saved */
    const nd_vertex *shrunk;
    ndice_dist *table;
    nd_survey *survey;
    nd_poly running; /* of a die: by the last face of each run, the weight so far */
    nd_series cumulants;
    nd_sampling sampling; /* of a hypergeom or an nbinom, once it has an encloser */
    nd_sampling_encloser *encloser;
} nd_facts;

/* NULL if memory ran out. */
nd_facts *nd_facts_of(nd_push *push, const nd_vertex *vertex);

static inline nd_progress *nd_push_progress(const nd_push *push)
{
    return push->evaluator->progress;
}

static inline bool nd_is_closed(const nd_vertex *vertex)
{
    return nd_names_are_empty(&vertex->free_names);
}

/* The number of terms of a closed indexed vertex. */
double nd_index_count(nd_push *push, const nd_vertex *indexed);

/* Before nd_expand: admits the vertices that it will add, and their facts. */
ndice_status nd_admit_expansion(nd_push *push, const nd_vertex *vertex);

/* The facts, with the costs filled in. For endless dice they are those of the first reach. */
nd_facts *nd_costs_of(nd_push *push, const nd_vertex *vertex);

/* Of a table that is exact through that outcome; ND_IMPOSSIBLE if the evaluator has none. */
nd_cost nd_table_cost(nd_push *push, const nd_vertex *vertex, nd_int128 through);

/* Whether a table of that cost is worked out without weighing another way. Each is kept, so once
 * they fill some memory only the small ones are. */
bool nd_is_quick(const nd_push *push, nd_cost table);

/* A table that is exact through that outcome, which lasts until the next call for that vertex. */
ndice_status nd_table_of(const ndice_dist **table, nd_push *push, const nd_vertex *vertex,
                         nd_int128 through);

/* The table of a closed vertex without endless dice, if it is quick and has no error; or NULL. */
const ndice_dist *nd_quick_table(nd_push *push, const nd_vertex *vertex);

/* Whether a quick table shows that a closed endless vertex never has that outcome. */
bool nd_is_gap(nd_push *push, const nd_vertex *vertex, int64_t outcome);

/* A vertex without endless dice as a sum, without its scale. */
ndice_status nd_survey_of(const nd_survey **survey, nd_push *push, const nd_vertex *vertex);

/* A die that takes over those settled faces, or has the table's first rows. NULL if memory ran out.
 */
const nd_vertex *nd_keep_die(nd_push *push, nd_die *faces, uint32_t offset);
const nd_vertex *nd_add_die(nd_push *push, const nd_poly *table, size_t rows, uint32_t offset);

/* The faces of an ND_DIE, in a view that needs no release. */
typedef struct {
    nd_die die;
    nd_run run;
} nd_faces_view;
const nd_die *nd_faces_of(nd_faces_view *view, const nd_vertex *die);

/* The first run that has this face or a greater one, or else the number of runs. */
size_t nd_run_reaching(const nd_die *die, nd_int128 face);

/* The weight of an ND_DIE's faces below an outcome. Time O(log runs), after the first call. */
ndice_status nd_weight_below(mpz_t weight, nd_push *push, const nd_vertex *die, nd_int128 outcome);

/* The dice that a keep drops from each end, out of so many. False if there are too few. */
bool nd_dropped(uint64_t dropped[2], const nd_keep *steps, uint64_t dice);

/* The faces on which the die of an explosion or a reroll is rolled again. */
nd_window nd_rolls_again_on(nd_push *push, const nd_vertex *modifier);

#define ND_FAIL_PUSH(push, vertex, what) ND_FAIL_ENDLESS((push)->evaluator, vertex, what)

/* The evaluator has refused the vertex's table, so no estimate is to count on it. */
void nd_note_no_table(nd_push *push, const nd_vertex *vertex);

#endif
