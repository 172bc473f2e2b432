/* EXPR on the command line: dice notation, a bare number of dice, or @FILE. */
#ifndef CLI_EXPRESSION_H
#define CLI_EXPRESSION_H

#include "report.h"

/* Two steps, so that a sweep can fill in its n between them. */
exit_code read_expression_text(ndice_buffer *text, const char *word);
exit_code parse_expression(ndice_expr **out, const char *text, ndice_ctx *ctx);

#endif
