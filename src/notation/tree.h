/* An expression as a tree. It is immutable once parsed. */
#ifndef ND_NOTATION_TREE_H
#define ND_NOTATION_TREE_H

#include "poly/die.h"

/* Each kind, with its children and the member of the union that it uses. A part is "fixed" if it
 * has no dice. */
typedef enum __attribute__((packed)) {
    ND_NODE_CONSTANT, /* `constant` */
    ND_NODE_SUM,      /* two or more terms; `is_joined` */
    ND_NODE_NEGATE,   /* one child, never a constant: that changes sign instead */
    ND_NODE_PRODUCT,  /* two children */
    ND_NODE_QUOTIENT, /* dividend, divisor */
    ND_NODE_MODULO,   /* likewise */
    ND_NODE_COMPARE,  /* two children; `relation` */
    ND_NODE_NOT,      /* one child */
    ND_NODE_AND,      /* two children */
    ND_NODE_OR,       /* likewise */
    ND_NODE_MAX,      /* one or more children */
    ND_NODE_MIN,      /* likewise */
    ND_NODE_ABS,      /* one child */
    ND_NODE_IF,       /* condition, then, else */
    ND_NODE_TUPLE,    /* two or more results */

    /* Names. */
    ND_NODE_NAME,        /* `name` */
    ND_NODE_LET,         /* value, body; `name` */
    ND_NODE_INDEXED,     /* the fixed first and last index, the body; `name` */
    ND_NODE_INDEXED_MAX, /* likewise */
    ND_NODE_INDEXED_MIN, /* likewise */
    ND_NODE_START,       /* a loop's name: its first value; `name` */

    /* Looks at dice. Those of a name are the very dice that its let rolled. */
    ND_NODE_NAMED_POOL,       /* an ND_NODE_NAME that holds dice; `pool` */
    ND_NODE_RANKED,           /* p[i]: such a name, and the fixed rank */
    ND_NODE_LARGEST_SET,      /* an ND_NODE_NAMED_POOL or ND_NODE_POOL, with no count */
    ND_NODE_LONGEST_STRAIGHT, /* likewise */

    ND_NODE_RUN, /* its first face and, for a range, its last; both fixed; `weight`, `factor` */

    /* From here on, a node has dice whatever its children are. */
    ND_NODE_DICE,      /* `dice`: the sum of some like dice, all written as numbers */
    ND_NODE_SIDES,     /* one fair die: its fixed sides */
    ND_NODE_FACES,     /* one listed die that is not all numbers: ND_NODE_RUN children */
    ND_NODE_BINOM,     /* a fixed number of trials that is no constant; `dice.faces`, one trial */
    ND_NODE_NBINOM,    /* the fixed number of successes; `dice.faces`, one trial */
    ND_NODE_HYPERGEOM, /* the items, the marked ones and the drawn ones, all fixed */
    ND_NODE_REROLL,    /* a die, which is any expression, then perhaps a threshold; `reroll` */
    ND_NODE_EXPLODE,   /* likewise; `explode` */
    ND_NODE_COPIES,    /* a number, then a die: the sum of that many; `is_bracketed` */
    ND_NODE_DRAW,      /* a fixed number of cards, then the deck: one DICE, SIDES or FACES */
    ND_NODE_POOL,      /* one or more ND_NODE_COPIES or ND_NODE_DRAW, as separate dice; `pool` */
    ND_NODE_GIVEN,     /* condition, value */
    ND_NODE_WHILE,     /* one or more ND_NODE_START, the fixed test, the step, the result */
    ND_NODE_STEPS      /* likewise, with no result */
} nd_node_kind;

/* How a die was written, so that it prints back the same way. */
typedef enum {
    ND_SPELLING_SIDES,  /* d6, d% */
    ND_SPELLING_FUDGE,  /* dF */
    ND_SPELLING_LISTED, /* d{1,2:3} */
    ND_SPELLING_BINOM   /* binom(n,p) */
} nd_spelling;

/* Faces with whole weights: those written, times their least common denominator. */
typedef struct {
    nd_die die; /* settled, with at least one face */
    nd_spelling spelling;
} nd_faces;

typedef enum {
    ND_EQUAL,
    ND_NOT_EQUAL,
    ND_LESS,
    ND_AT_MOST,
    ND_GREATER,
    ND_AT_LEAST
} nd_relation;

/* A test of one die: ND_EQUAL, ND_AT_MOST or ND_AT_LEAST. If its number was written as a fixed
 * expression, that is its node's threshold, and `value` is 0. */
typedef struct {
    nd_relation relation;
    int64_t value;
} nd_condition;

typedef enum {
    ND_KEEP_HIGHEST,
    ND_KEEP_LOWEST,
    ND_DROP_HIGHEST,
    ND_DROP_LOWEST
} nd_keep_kind;

typedef struct nd_keep {
    nd_keep_kind kind;
    uint32_t offset;
    int64_t count;
    const struct nd_node *number; /* fixed; if set, it stands for `count` */
    const struct nd_keep *next;   /* applied after this one */
} nd_keep;

typedef enum {
    ND_EXPLODE_SEPARATE, /* "!": when dice are counted, each extra roll is a die */
    ND_EXPLODE_COMPOUND, /* "!!" */
    ND_EXPLODE_CAPPED    /* explode(A, cap) */
} nd_explode_kind;

/* Small, because the longest expression has eight million of them. */
typedef struct nd_node {
    nd_node_kind kind;
    bool is_several;       /* its value is an ND_NODE_TUPLE's */
    bool has_given;        /* itself or below it */
    bool is_continued;     /* written in the brackets of its parent, which is of the same kind */
    uint32_t offset : 31;  /* of its place in the text, for errors */
    uint32_t has_dice : 1; /* itself or below it; a pool or explosion has, a name has not */
    const struct nd_node *child; /* the first */
    const struct nd_node *next;  /* sibling */
    union {
        int64_t constant;
        struct {
            int64_t count;         /* 0..NDICE_MAX_OUTCOME */
            int64_t sides;         /* faces 1..sides, each of weight 1, when `faces` is NULL */
            const nd_faces *faces; /* or NULL */
        } dice;
        nd_relation relation;
        struct {
            size_t depth; /* the bindings around its own: below NDICE_MAX_NESTING */
            const char *text;
            bool keeps_dice; /* of a let: its body looks at the dice, and not only at their total */
        } name;
        struct {
            mpz_srcptr weight;            /* whole, and perhaps 0 */
            const struct nd_node *factor; /* fixed; if set, it multiplies the weight */
        };
        struct {
            nd_condition condition;
            bool once;
        } reroll;
        struct {
            nd_explode_kind kind;
            bool on_highest; /* always, if capped */
            union {
                nd_condition condition; /* unless on_highest */
                int64_t cap;            /* not negative */
            };
        } explode;
        bool is_joined;    /* a sum whose terms stand in the sum above it, with no brackets */
        bool is_bracketed; /* written (A)dB, which counts as one die in the total */
        struct {
            const nd_keep *keeps;            /* or NULL */
            const nd_condition *counted;     /* or NULL, to add the kept dice up */
            const struct nd_node *threshold; /* of `counted`, or NULL */
        } pool;
    };
} nd_node;

/* How many results the node gives: 1 unless it `is_several`. */
size_t nd_node_width(const nd_node *node);

struct ndice_expr {
    const nd_node *root;
    char *text;                 /* what the offsets refer to; NULL if it was built without text */
    struct nd_storage *storage; /* owns the nodes and all that they point to... */
    struct nd_rope *rope;       /* ...or else this does, with other expressions */
};

/* At most its memory, with the two other copies of its text that stood while it was read. */
double nd_expr_bytes(const ndice_expr *expr);

#endif
