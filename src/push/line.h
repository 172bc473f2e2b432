/* Narrows hulls where one name stands on both sides, as in a-a, a>a or a//(a+1). */
#ifndef ND_PUSH_LINE_H
#define ND_PUSH_LINE_H

#include "push/hull.h"

/* Holds the values of a sum, a comparison or a quotient whose operands are lines in one name, over
 * that name's hull. ND_EVERYWHERE for any other vertex. */
nd_window nd_window_by_lines(nd_push *push, const nd_vertex *vertex);

#endif
