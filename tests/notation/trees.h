/* Trees as text that owes nothing to the printer. */
#ifndef TESTS_NOTATION_TREES_H
#define TESTS_NOTATION_TREES_H

#include "base/buffer.h"
#include "base/integers.h"
#include "notation/tree.h"
#include "support/harness.h"

#define ANY_OF(array) (array)[random_bits() % ND_LENGTH(array)]

/* Fails the test unless the text parses. */
ndice_expr *parse(const char *text);

/* In prefix form, with each listed die as its runs. Checks has_dice on the way. */
void describe_tree(ndice_buffer *out, const nd_node *node);

void assert_tree(const ndice_expr *expr, const char *expected);
void assert_prints(const ndice_expr *expr, const char *expected);

#endif
