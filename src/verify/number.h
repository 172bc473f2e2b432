/* A number that was read, as a double, as text and exactly. */
#ifndef ND_VERIFY_NUMBER_H
#define ND_VERIFY_NUMBER_H

#include "verify/read/reading.h"
#include "verify/wording.h"

/* A power of ten up to this size takes under a millisecond to write out. */
#define ND_QUICK_DECADES 100000

bool nd_is_nan(const nd_read_value *number);

/* For guesses and summaries, never for a verdict. NaN for text that is no number. */
double nd_approximate(const nd_read_value *number);
double nd_approximate_text(const char *text);

nd_excerpt nd_spell(const nd_read_value *number);

/* A finite number is out * 10^scale. The scale is 0 unless the number lies beyond 10^+-1000, where
 * the power would take long to build. */
ndice_status nd_read_scaled(mpq_t out, int64_t *scale, const nd_read_value *number, ndice_ctx *ctx);

#endif
