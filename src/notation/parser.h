/* From text to a tree. */
#ifndef ND_NOTATION_PARSER_H
#define ND_NOTATION_PARSER_H

#include "notation/tree.h"

/* Sets the root, in the expression's storage. Errors have places only if expr->text is set, and
 * then `text` is the same. `length` is at most NDICE_MAX_TEXT_BYTES. */
ndice_status nd_parse(ndice_expr *expr, const char *text, size_t length, ndice_ctx *ctx);

#endif
