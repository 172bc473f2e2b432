/* A finished table, and reading the ways of events from it. */
#ifndef ND_PLAN_TABLE_H
#define ND_PLAN_TABLE_H

#include "plan/evaluation.h"

/* A roll and the rows that read it share it, and the last of them frees it. */
typedef struct {
    ndice_dist dist;
    size_t users;
    double bytes;
    mpz_t *marks; /* if set, the running sum of the counts at every few rows */
    size_t mark_count;
    int64_t *results; /* of each row in turn, if it has several; see joint.h */
    size_t result_count;
} nd_table;

/* With no rows and one user. NULL if memory ran out. */
nd_table *nd_table_new(void);
nd_table *nd_table_share(nd_table *table);
void nd_table_release(nd_table *table);

/* Sets its bytes, once its rows and total stand. */
void nd_table_finish(nd_table *table);

/* Sets the primes that reduce its fractions, which until then are 1. */
ndice_status nd_table_find_primes(nd_table *table, nd_progress *progress);

/* Makes the outcomes from this one on its remainder. It has one user. */
ndice_status nd_table_cut(nd_table *table, int64_t unknown_from, nd_progress *progress);

/* Adds the marks if they fit, after which any event takes a few additions. */
ndice_status nd_table_mark(nd_table *table, nd_progress *progress);

/* The rows whose outcomes lie in the event are first..end-1. */
typedef struct {
    size_t first;
    size_t end;
} nd_row_span;

nd_row_span nd_table_span(const nd_table *table, nd_event event);

/* Remembers its place, so neighbouring events cost only the rows between them. */
typedef struct {
    nd_table *table;
    size_t near;   /* the row last looked for */
    size_t summed; /* the rows that `below` holds */
    mpz_t below;   /* for the upper part of a table, it starts as the ways of the rest */
    mpz_t value;
} nd_table_reader;

/* Takes over one use of the table. NULL if memory ran out, and the use is then released. */
nd_table_reader *nd_table_reader_new(nd_table *table);
void nd_table_reader_free(nd_table_reader *reader);

/* The first outcome within the range, or INT64_MAX. */
int64_t nd_table_next(nd_table_reader *reader, nd_event range);

/* The ways of the event, which last until the next call. */
ndice_status nd_table_count(mpz_srcptr *count, nd_table_reader *reader, nd_event event,
                            nd_progress *progress);

/* The least outcome x with P(X <= x) >= limit, or for the upper tail with P(X > x) <= limit. The
 * limit is positive, and an endless roll's remainder is less. */
ndice_status nd_table_quantile(int64_t *x, const nd_table *table, const mpq_t limit, bool upper,
                               nd_progress *progress);

/* The least of the likeliest outcomes below `unknown_from`. */
int64_t nd_table_mode(const nd_table *table, int64_t unknown_from);

#endif
