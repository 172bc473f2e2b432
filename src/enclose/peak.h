/* Where the likeliest k of a sum lies, found without visiting most rows. The waves of the untilted
 * sum are added up in doubles, and their curvature bounds the chances between two rows.
 * docs/algorithms.md proves the bounds. */
#ifndef ND_ENCLOSE_PEAK_H
#define ND_ENCLOSE_PEAK_H

#include "base/progress.h"
#include "poly/support.h"

/* Narrows `window`, which starts at 0 and holds the least of the likeliest k, as a rule to that k
 * alone. It is left as it was if the sum is too lumpy, or once the work passes `most_ns`. */
ndice_status nd_find_peak(nd_stretch *window, const nd_sum *sum, double most_ns,
                          nd_progress *progress);

#endif
