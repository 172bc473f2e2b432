/* The parser's state, and the parts of a tree while it grows. */
#ifndef ND_NOTATION_OPERAND_H
#define ND_NOTATION_OPERAND_H

#include "notation/lexer.h"
#include "notation/storage.h"

typedef struct {
    const char *text;
    size_t length;
    bool holds_dice;   /* it was bound to dice, so that they can be looked at */
    bool is_looked_at; /* so far */
} nd_name;

typedef struct {
    nd_lexer lexer;
    nd_storage *storage;
    nd_allowance allowance;
    size_t open_brackets;
    size_t latest_start;   /* of the operand that ended last */
    size_t shared_length;  /* of all thresholds, once for each item of a list that they modify */
    const nd_faces *fudge; /* shared by every dF */
    size_t name_count;
    nd_name names[NDICE_MAX_NESTING]; /* in scope, outermost first */
} nd_parser;

/* How an operand was written, where that decides what may follow it. */
typedef enum {
    ND_FORM_OTHER,
    ND_FORM_NUMBER,
    ND_FORM_NAME, /* with any keeps, drops and count */
    ND_FORM_DICE, /* 3d6 or (A)dB, with any modifiers */
    ND_FORM_POOL  /* pool(N,X), draw(N,X) or a list, likewise */
} nd_form;

typedef struct {
    nd_node *node;
    size_t start;   /* in the folded text */
    size_t nesting; /* the most nodes on a path down, apart from sums, subtractions and the leaf */
    nd_form form;
} nd_operand;

/* Operands that will be the children of one node. {0} is none. */
typedef struct {
    nd_operand first; /* its nesting is the deepest of them all */
    nd_node *last;
} nd_siblings;

static inline bool nd_is_bare_dice(const nd_operand *value)
{
    return value->form == ND_FORM_DICE || value->form == ND_FORM_POOL;
}

/* A node may change until the parser returns. */
static inline nd_node *nd_editable(const nd_node *node)
{
    const union {
        const nd_node *fixed;
        nd_node *editable;
    } same = {node};
    return same.editable;
}

/* Gives the operand a new node with no children. */
ndice_status nd_make_leaf(nd_operand *out, nd_parser *p, nd_node_kind kind, uint32_t offset);
ndice_status nd_make_constant(nd_operand *out, nd_parser *p, int64_t value, uint32_t offset);

void nd_append(nd_siblings *siblings, const nd_operand *next);

/* Puts a new node above the operand and its siblings. Only nd_nest counts it toward the limit. */
ndice_status nd_wrap(nd_operand *value, nd_parser *p, nd_node_kind kind, uint32_t offset);
ndice_status nd_nest(nd_operand *value, nd_parser *p, nd_node_kind kind, uint32_t offset);

/* As nd_nest, with the two children `left` and `right`. */
ndice_status nd_join(nd_operand *left, const nd_operand *right, nd_parser *p, nd_node_kind kind,
                     uint32_t offset);

/* Refuses a node with several results. */
ndice_status nd_require_one_result(const nd_node *node, nd_parser *p);

/* Fails with an input error at an offset in the typed text. */
#define ND_FAIL_AT_OFFSET(p, offset, ...)                                                          \
    (nd_set_error((p)->lexer.ctx, __VA_ARGS__), nd_point_at_offset(&(p)->lexer, offset),           \
     NDICE_ERROR_INPUT)

/* Adds a level of operations, or refuses it at `offset` in the typed text. */
ndice_status nd_deepen(size_t *nesting, nd_parser *p, uint32_t offset);

/* Moves past an opening bracket of any kind. */
ndice_status nd_open(nd_parser *p);

/* Each moves past the token, or fails with "expected WHAT". */
ndice_status nd_expect(nd_parser *p, const char *token, const char *what);
ndice_status nd_close(nd_parser *p, const char *bracket, const char *what);

#endif
