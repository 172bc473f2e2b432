/* A sum, with what planning needs to know of it before any count is computed. */
#ifndef ND_POLY_SURVEY_H
#define ND_POLY_SURVEY_H

#include "poly/support.h"

typedef struct {
    nd_sum sum;
    nd_sum mirror; /* K replaced by degree - K, for work from the top end */
    nd_support support;
} nd_survey;

/* Fills in the rest, from the settled sum. It must be released even after a failure. */
ndice_status nd_survey_complete(nd_survey *survey);
void nd_survey_release(nd_survey *survey);

/* The most rows in first..last. */
double nd_survey_rows(const nd_survey *survey, uint64_t first, uint64_t last);

/* At least log2 of the ways that first <= K <= last. */
double nd_survey_bits(const nd_survey *survey, uint64_t first, uint64_t last);

/* The k below which lies part/parts of the work on the rows first..last, where `part` is at most
 * `parts`. A row's work is `flat` shares, plus one share at the middle for the length of its count.
 * Only integer arithmetic decides it, so every machine cuts a table at the same rows. */
uint64_t nd_survey_cut(const nd_survey *survey, nd_stretch window, unsigned flat, uint64_t part,
                       uint64_t parts);

#endif
