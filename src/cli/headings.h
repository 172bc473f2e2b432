/* How the formats for programs name their expressions and fields. */
#ifndef CLI_HEADINGS_H
#define CLI_HEADINGS_H

#include "job.h"

/* A line of tsv or csv: the key, unless it is NULL, then the fields for each expression. Under --vs
 * they are named as in "decimal(3d6)", which no spreadsheet takes for a formula. */
void write_header(const job *work, const char *key, const char *const *fields, size_t count);

/* Opens a JSON document with the members "expression" and, if there are any, "vs". */
void write_json_expressions(const job *work);

/* In a row of JSON, the text before the fields of an expression, and after those of the last. */
const char *json_before_roll(size_t index);
const char *json_after_rolls(size_t count);

#endif
