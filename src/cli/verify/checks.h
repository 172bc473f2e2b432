/* The three ways to reach a verdict. Each returns EXIT_DONE if it reached one, pass or fail, and
 * has otherwise said why not. */
#ifndef CLI_VERIFY_CHECKS_H
#define CLI_VERIFY_CHECKS_H

#include "verdict.h"

/* The bytes are a table of the expression. */
exit_code check_table(verdict *found, const ndice_expr *expr, const ndice_buffer *bytes);

/* The bytes are a fixture, whose rows fill in the pattern. */
exit_code check_cases(verdict *found, const char *pattern, const ndice_buffer *bytes);

/* Leaves the verdict of the first n that fails, or else of the last. The bytes are scratch. */
exit_code check_sweep(verdict *found, const char *pattern, ndice_buffer *bytes);

#endif
