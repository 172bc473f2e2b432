/* What the parsers of functions share. Each reads what is between a call's brackets. */
#ifndef ND_NOTATION_CALL_H
#define ND_NOTATION_CALL_H

#include "notation/grammar.h"

typedef struct {
    nd_node_kind kind;
    size_t arguments; /* where that is all there is to read; 0 is any number */
    const char *example;
    uint32_t offset;
} nd_call;

/* Moves past the token, or fails with the call's example. */
ndice_status nd_expect_in(nd_parser *p, const char *token, const nd_call *call);

ndice_status nd_add_argument(nd_siblings *arguments, nd_parser *p);

/* One that may hold no dice. `what` names it in an error. */
ndice_status nd_add_fixed(nd_siblings *arguments, nd_parser *p, const char *what);

/* Whether "name =" follows. */
bool nd_sees_binding(const nd_parser *p);

/* The functions that bind names: let; sum, max and min over an index; while and steps. */
ndice_status nd_parse_let(nd_operand *out, nd_parser *p, const nd_call *call);
ndice_status nd_parse_indexed(nd_operand *out, nd_parser *p, const nd_call *call,
                              nd_node_kind kind);
ndice_status nd_parse_loop(nd_operand *out, nd_parser *p, const nd_call *call);

#endif
