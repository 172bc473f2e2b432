/* Samples pass through a window on their file, and only the histogram is kept. A call returns false
 * once it refuses. */
#ifndef ND_VERIFY_SAMPLES_STREAM_H
#define ND_VERIFY_SAMPLES_STREAM_H

#include "verify/read/reader.h"
#include "verify/samples/histogram.h"

#define ND_LOOKAHEAD (1 << 16) /* bytes: the longest token, or row of a table */

/* What shows that rows of samples are really a table with unlike columns. */
typedef struct {
    uint64_t count, cells; /* the rows that have ended; the cells of the one in hand */
    uint64_t start;        /* the first cell of the first row */
    uint64_t last, sum;    /* of the row in hand, modulo 2^64 */
    bool lacks_index, lacks_totals, has_sum;
} nd_sample_rows;

typedef struct {
    nd_reader r;
    nd_histogram *out;
    const char *request; /* the column or member that was asked for, or NULL */
    nd_tokeniser tokeniser;
    nd_sample_rows rows;

    nd_read_fn read;
    void *data;
    bool has_ended;
    size_t raw_count;
    char *text_end;
    char raw[2 * ND_LOOKAHEAD], text[4 * ND_LOOKAHEAD];
} nd_stream;

/* ND_TOKEN_EMPTY at the end. If the window may move, earlier tokens become void. */
bool nd_stream_token(nd_stream *s, nd_token *t, bool may_move);
bool nd_at_line_end(const nd_stream *s);
bool nd_add_sample(nd_stream *s, const nd_token *t);
void nd_end_sample_row(nd_stream *s);

/* rows.c and nested.c. The first lines run from the tokeniser's place to `end`. */
bool nd_stream_rows(nd_stream *s, const char *end);
bool nd_stream_nested(nd_stream *s);

static inline bool nd_names_frequency(const char *name)
{
    return nd_names(name, ND_NAMES_COUNTS) ||
           nd_is_one_of(name, "freq frequency times occurrences");
}

#endif
