/* The shortest decimal that reads back as a given binary floating-point number. */
#ifndef ND_NUMBER_SHORTEST_H
#define ND_NUMBER_SHORTEST_H

#include "number/round.h"

/* digits * 10^exponent, where digits does not end in 0. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
} nd_short_decimal;

/* Of the shortest, the closest. For a finite `number` above 0, on a binary grid of up to 53 digits.
 * The number may be the formatter's result. */
nd_short_decimal nd_shortest(nd_formatter *formatter, const nd_rounded *number,
                             const nd_grid *grid);

#endif
