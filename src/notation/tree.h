/* An expression as a tree. It is immutable once parsed. */
#ifndef ND_NOTATION_TREE_H
#define ND_NOTATION_TREE_H

#include "poly/die.h"

/* Each kind, with its children and the member of the union that it uses. */
typedef enum {
    ND_NODE_CONSTANT, /* `constant` */
    ND_NODE_DICE,     /* `dice`: the sum of some like dice, all written as numbers */
    ND_NODE_SUM,      /* two or more terms; `is_joined` */
    ND_NODE_NEGATE,   /* one child, never a constant: that changes sign instead */
    ND_NODE_PRODUCT,  /* two children */
    ND_NODE_QUOTIENT, /* dividend, divisor */
    ND_NODE_COMPARE,  /* two children; `relation` */
    ND_NODE_MAX,      /* one or more children */
    ND_NODE_MIN,      /* likewise */
    ND_NODE_ABS,      /* one child */
    ND_NODE_IF,       /* condition, then, else */
    ND_NODE_LET,      /* value, body; `name` */
    ND_NODE_INDEXED,  /* first, last (neither has dice), body; `name` */
    ND_NODE_NAME,     /* `name` */
    ND_NODE_SIDES,    /* one fair die: its sides, which have no dice */
    ND_NODE_FACES,    /* one listed die with a name among its faces: ND_NODE_RUN children */
    ND_NODE_RUN,      /* its first face and, for a range, its last; neither has dice; `weight` */
    ND_NODE_REROLL,   /* one die, which is any expression; `reroll` */
    ND_NODE_EXPLODE,  /* likewise; `explode` */
    ND_NODE_COPIES,   /* a number, then a die: the sum of that many; `is_bracketed` */
    ND_NODE_POOL      /* one or more ND_NODE_COPIES, as separate dice; `pool` */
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

/* A test of one die: ND_EQUAL, ND_AT_MOST or ND_AT_LEAST. */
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
    const struct nd_keep *next; /* applied after this one */
} nd_keep;

typedef enum {
    ND_EXPLODE_SEPARATE, /* "!": when dice are counted, each extra roll is a die */
    ND_EXPLODE_COMPOUND, /* "!!" */
    ND_EXPLODE_CAPPED    /* explode(A, cap) */
} nd_explode_kind;

/* Small, because the longest expression has eight million of them. */
typedef struct nd_node {
    nd_node_kind kind;
    uint32_t offset : 31;        /* of its place in the text, for errors */
    uint32_t has_dice : 1;       /* itself or below it; a pool or explosion has, a name has not */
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
        } name;
        mpz_srcptr weight; /* whole, and perhaps 0 */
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
            const nd_keep *keeps;        /* or NULL */
            const nd_condition *counted; /* or NULL, to add the kept dice up */
        } pool;
    };
} nd_node;

struct ndice_expr {
    const nd_node *root;
    char *text;                 /* what the offsets refer to; NULL if it was built without text */
    struct nd_storage *storage; /* owns the nodes and all that they point to... */
    struct nd_rope *rope;       /* ...or else this does, with other expressions */
};

#endif
