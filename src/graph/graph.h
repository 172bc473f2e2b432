/* An expression as a graph, in which equal parts are one vertex.
 *
 * A vertex stands for a distribution, not for a roll: each use of it is rolled on its own, and only
 * a name repeats a roll. A part is "fixed" if it has no dice, and so has one value once its free
 * names have theirs.
 */
#ifndef ND_GRAPH_GRAPH_H
#define ND_GRAPH_GRAPH_H

#include "graph/names.h"
#include "notation/tree.h"

/* Each kind, with its operands and the member of the union that it uses. */
typedef enum {
    /* The kinds that a sum is made of. */
    ND_CONSTANT, /* `constant` */
    ND_NAME,     /* `slot` */
    ND_DIE,      /* `die` */
    ND_SIDES,    /* a fair die: its fixed number of sides */
    ND_FACES,    /* a listed die: each run's fixed first face, last face and factor; `runs` */
    ND_SUM,      /* any number of terms */
    ND_MULTIPLE, /* a roll, and a fixed factor */
    ND_COPIES,   /* a roll, and the fixed number of them to add up; `drops_scale` */
    ND_INDEXED,  /* the fixed first and last index, and the term, which sees `slot` */

    ND_HYPERGEOM, /* the fixed numbers of items, of marked ones and of those drawn */
    ND_DRAW,      /* a die whose counts are the copies of each card, and the fixed number drawn */

    /* Functions of independent rolls. */
    ND_PRODUCT,     /* two factors */
    ND_QUOTIENT,    /* dividend, divisor */
    ND_MODULO,      /* dividend, divisor */
    ND_COMPARISON,  /* two sides; `relation`. A die under "cs" is compared with a constant. */
    ND_GREATEST,    /* two rolls */
    ND_LEAST,       /* two rolls */
    ND_ABS,         /* one roll */
    ND_TUPLE,       /* two or more results; an outcome is the id of their values in the evaluator */
    ND_INDEXED_MAX, /* as ND_INDEXED */
    ND_INDEXED_MIN, /* likewise */

    /* Mixtures. A rolled number of dice is a let around the copies, the explosion or the keep. */
    ND_IF,  /* condition, then, else */
    ND_LET, /* the value, and the body, which sees `slot` */

    /* Looks at the dice of one roll. "Dice" are an ND_HAND, or an ND_NAME that holds dice. */
    ND_POOL_LET, /* dice, and the body, which sees them in `slot`; ND_COUNT_SLOT if unnamed */
    ND_HAND,     /* see `hand`; it is no number, and has no table */
    ND_LOOK,     /* dice of a name, then a fixed number for a count or a rank; `look` */

    /* Repeated play, with `loop`. graph/loop.h has the operands. A while is a let of the first. */
    ND_LAST_STATE,
    ND_STEPS,
    ND_PART, /* a fixed state of several names: the value of the one whose index is `loop.slot` */

    /* No operands: the roll is thrown out. given(C,A) is if(C, A, this). */
    ND_DISCARD,

    /* Modifiers. */
    ND_DEFERRED, /* the operands of `pattern`, then each of its numbers as a fixed expression */
    ND_REROLL,   /* a die; `reroll` */
    ND_CAPPED,   /* a die; `explosion` */
    ND_ENDLESS,  /* a die, and the fixed number of them to add up; `explosion` */
    ND_KEEP      /* a die and its fixed number, for each group of the pool; `keep` */
} nd_kind;

typedef enum {
    ND_HAND_ROLLED, /* a die, and the fixed number of them */
    ND_HAND_DRAWN,  /* a deck, and the fixed number of cards */
    ND_HAND_JOINED, /* two or more of those */
    ND_HAND_KEPT    /* dice, and the fixed number of a keep or a drop */
} nd_hand_kind;

typedef enum {
    ND_LOOK_TOTAL,
    ND_LOOK_COUNT,
    ND_LOOK_RANK,
    ND_LOOK_SET,
    ND_LOOK_STRAIGHT
} nd_look_kind;

typedef struct {
    bool on_highest;
    bool is_cut;                 /* if capped: a roll that would explode again is thrown out */
    bool is_nbinom;              /* it is an error for there to be no dice */
    nd_condition condition;      /* unless on_highest */
    const nd_condition *counted; /* if set, each roll adds 1 if it matches, and else 0 */
    int64_t cap;                 /* if capped: the most extra rolls */
} nd_explosion_rule;

typedef struct nd_vertex {
    nd_kind kind;
    uint32_t offset; /* of its first place in the text, for errors */
    size_t operand_count;
    const struct nd_vertex *const *operands;
    union {
        int64_t constant;
        size_t slot;
        struct {
            int64_t sides; /* faces 1..sides, each of weight 1, when `faces` is NULL */
            const nd_die *faces;
        } die;
        const nd_node *runs;             /* the first ND_NODE_RUN, for the weights */
        const struct nd_vertex *pattern; /* a reroll, endless or keep, whose numbers are unused */
        bool drops_scale;                /* whether the weights of its dice count only as chances */
        nd_relation relation;
        struct {
            nd_condition condition;
            bool once;
        } reroll;
        nd_explosion_rule explosion;
        struct {
            const nd_keep *steps;
            const nd_condition *counted; /* or NULL, to add the kept dice up */
        } keep;
        struct {
            size_t slot;
            size_t width;
            uint32_t id;          /* which its rewritings and its parts share */
            bool is_endless;      /* see nd_graph_mark_endless */
            const nd_node *names; /* the first ND_NODE_START */
        } loop;
        struct {
            nd_hand_kind kind;
            nd_keep_kind keep;
        } hand;
        struct {
            nd_look_kind kind;
            nd_relation relation; /* of a count */
        } look;
    };

    /* The graph fills in the rest. */
    nd_names free_names;
    uint32_t index; /* in order of creation, so greater than its operands' */
    bool has_dice;
    bool has_endless; /* an ND_ENDLESS or endless steps, in itself or below it */
    bool has_given;   /* an ND_DISCARD, likewise */
    bool is_shared;   /* it was added more than once */
} nd_vertex;

typedef struct {
    const ndice_expr *expr; /* which must outlive the graph */
    const nd_vertex *root;
    struct nd_vertex_block *blocks;
    nd_vertex **slots; /* a hash table of the vertices, at most three quarters full */
    uint32_t *hashes;  /* of the vertex in each slot, in the same allocation */
    size_t slot_count;
    size_t bytes;
    uint32_t vertex_count;
    bool has_loops;
    nd_names hand_names; /* while lowering: the names in scope that hold dice */
    ndice_ctx *limits;   /* while lowering: admits each allocation, unless it is NULL */
    bool is_too_large;   /* for those limits */
} nd_graph;

/* Start from {0} or {.limits = ctx}. Fails only for lack of memory, or past the limit on it. The
 * graph must be released even then. Time O(nodes log nodes). */
ndice_status nd_graph_from_expr(nd_graph *graph, const ndice_expr *expr);
void nd_graph_release(nd_graph *graph);

/* So much of a graph belongs to the program, as its other small allocations do. */
#define ND_SMALL_GRAPH_BYTES 0x1p18

/* What counts against the limit on memory. */
static inline double nd_graph_bytes(const nd_graph *graph)
{
    const double beyond = (double)graph->bytes - ND_SMALL_GRAPH_BYTES;
    return beyond > 0 ? beyond : 0;
}

/* The vertex equal to the model, which is added if it is new. The array of operands and the
 * modifiers are copied, and whatever else the model points to must outlive the graph. NULL if
 * memory ran out or an operand is NULL, so that only the last of a series of calls needs a check.
 */
const nd_vertex *nd_graph_add(nd_graph *graph, const nd_vertex *model);

/* The same, for a model without its operands. */
const nd_vertex *nd_graph_add_unary(nd_graph *graph, nd_vertex model, const nd_vertex *operand);
const nd_vertex *nd_graph_add_binary(nd_graph *graph, nd_vertex model, const nd_vertex *first,
                                     const nd_vertex *second);
const nd_vertex *nd_graph_add_constant(nd_graph *graph, int64_t value, uint32_t offset);

/* The sum of a fixed number of cards. The deck is a die, or a comparison that scores one. */
const nd_vertex *nd_graph_add_draw(nd_graph *graph, const nd_vertex *deck, const nd_vertex *count,
                                   uint32_t offset);

/* The greatest or the least of one or more rolls, by halves so that the graph stays shallow. */
const nd_vertex *nd_graph_add_extreme(nd_graph *graph, nd_vertex model,
                                      const nd_vertex *const *rolls, size_t count);

static inline bool nd_is_loop(const nd_vertex *vertex)
{
    return vertex->kind == ND_LAST_STATE || vertex->kind == ND_STEPS;
}

/* Only its states show whether an ND_STEPS is endless. This asks of each, and tells the vertices
 * above it. False if memory ran out. */
bool nd_graph_mark_endless(nd_graph *graph, bool (*is_endless)(const nd_vertex *, const void *),
                           const void *data);

static inline bool nd_is_indexed(const nd_vertex *vertex)
{
    const nd_kind kind = vertex->kind;
    return kind == ND_INDEXED || kind == ND_INDEXED_MAX || kind == ND_INDEXED_MIN;
}

/* Whether it binds `slot` for its last operand. */
static inline bool nd_binds_last(const nd_vertex *vertex)
{
    return vertex->kind == ND_LET || vertex->kind == ND_POOL_LET || nd_is_indexed(vertex);
}

/* Those of an ND_DEFERRED are its keeps' counts, or else the value of its condition; and then the
 * value of `counted`, if it has one. */
static inline size_t nd_deferred_numbers(const nd_vertex *deferred)
{
    return deferred->operand_count - deferred->pattern->operand_count;
}

/* The model of a modifier, and what it points to. */
typedef struct {
    nd_vertex model;
    nd_condition counted;
    nd_keep *steps; /* for the caller to free */
} nd_filled;

/* What an ND_DEFERRED is with those numbers. False if memory ran out. */
bool nd_fill_in(nd_filled *out, const nd_vertex *deferred, const int64_t *numbers);

/* The same as a vertex, which is the deferred one itself if a count is negative. */
const nd_vertex *nd_graph_resolve(nd_graph *graph, const nd_vertex *deferred,
                                  const int64_t *numbers);

/* Stirs a word into a hash. */
static inline uint64_t nd_hash(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/* Whether a stands in the relation to b, given the sign of a - b. */
static inline bool nd_relation_holds(nd_relation relation, int order)
{
    static const bool holds[][3] = {
        [ND_EQUAL] = {0, 1, 0},   [ND_NOT_EQUAL] = {1, 0, 1}, [ND_LESS] = {1, 0, 0},
        [ND_AT_MOST] = {1, 1, 0}, [ND_GREATER] = {0, 0, 1},   [ND_AT_LEAST] = {0, 1, 1}};
    return holds[relation][order + 1];
}

#endif
