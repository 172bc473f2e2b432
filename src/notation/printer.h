/* From a tree to ASCII text that parses to the same tree. */
#ifndef ND_NOTATION_PRINTER_H
#define ND_NOTATION_PRINTER_H

#include "base/buffer.h"
#include "notation/tree.h"

/* Loosest first. */
typedef enum {
    ND_BINDS_AS_OR,
    ND_BINDS_AS_AND,
    ND_BINDS_AS_NOT,
    ND_BINDS_AS_COMPARISON,
    ND_BINDS_AS_SUM,
    ND_BINDS_AS_PRODUCT,
    ND_BINDS_AS_UNARY
} nd_binding;

/* In brackets, if the node binds more loosely than its place needs. */
void nd_print(ndice_buffer *out, const nd_node *node, nd_binding needed);

#endif
