/* Another program's numbers, read from the text or the .npy file that it wrote.
 *
 * Each call fails with NDICE_ERROR_INPUT if the file is malformed or could mean two things, and
 * with NDICE_ERROR_LIMIT past a limit of the reader or the context's limit on memory. The context
 * has the line, the cause and the fix, safe for a terminal. A result does not refer to the bytes,
 * and must be released even after a failure. */
#ifndef ND_VERIFY_READ_READING_H
#define ND_VERIFY_READ_READING_H

#include "ndice.h"

#define ND_READ_SHAPE_BYTES 200

typedef enum {
    ND_VALUE_INTEGER,  /* "27" */
    ND_VALUE_DECIMAL,  /* "0.125", "1.5e-7" */
    ND_VALUE_HEX,      /* "0x1.8p-3" */
    ND_VALUE_FRACTION, /* "5/36" */
    ND_VALUE_BINARY    /* in `binary`: from a .npy file, or NaN or an infinity from any file */
} nd_value_form;

typedef struct {
    union {
        const char *text; /* as ndice_number_parse reads it */
        double binary;    /* for ND_VALUE_BINARY */
    };
    int64_t outcome; /* if the reading has outcomes */
    uint32_t line;   /* from 1; in a .npy file, the row */
    nd_value_form form;
} nd_read_value;

/* What the caller knows. It only ever chooses between readings that the file allows. */
typedef struct {
    const char *column;   /* of the values or samples: a name, or a number from 1; or NULL */
    const char *argument; /* the column of the outcomes or of x, likewise */
    size_t table;         /* which of several tables, from 1; 0 if there must be only one */
    int64_t lowest;       /* of the outcomes that can occur; cases need none of the rest */
    int64_t highest;
    uint64_t outcome_count;
    bool expects_counts;
    bool is_histogram;  /* whose outcomes may be any at all */
    bool starts_at_one; /* as the chances of an upper tail do */
    bool partial;
} nd_read_hints;

typedef struct nd_read_storage nd_read_storage;
void nd_storage_release(nd_read_storage *storage);

/* ---- A table or a list of values ---- */

typedef struct {
    nd_read_value *values; /* by ascending outcome, none repeated; without outcomes, as listed */
    size_t count;
    bool has_outcomes;
    bool has_remainder;   /* the last value is for ">B": every outcome above its `outcome`, B */
    bool marked_percent;  /* by % signs, or by a header */
    bool marked_counts;   /* by a header, or an integer dtype */
    bool marked_binary32; /* by a dtype */
    bool marked_binary64;

    char shape[ND_READ_SHAPE_BYTES]; /* how it was read, for the report; safe for a terminal */
    nd_read_storage *storage;
} nd_reading;

/* A file with no numbers is read, as no values. */
ndice_status nd_read_values(nd_reading *out, const char *bytes, size_t length,
                            const nd_read_hints *hints, ndice_ctx *ctx);
void nd_reading_release(nd_reading *reading);

/* ---- A fixture: named columns, and one case a row ---- */

typedef struct {
    const char **names; /* as in the file, so not safe for a terminal */
    size_t column_count;
    nd_read_value *cells; /* row by row; text or nothing is ND_VALUE_INTEGER with NULL text */
    size_t row_count;
    size_t argument_column; /* as the hints say, or "x"; set if there are rows */
    size_t value_column;    /* as the hints say, or "value"; each of its cells is a number */
    bool *percent_columns;
    bool *count_columns;
    bool marked_binary32; /* of the values */
    char shape[ND_READ_SHAPE_BYTES];
    nd_read_storage *storage;
} nd_case_table;

ndice_status nd_read_cases(nd_case_table *out, const char *bytes, size_t length,
                           const nd_read_hints *hints, ndice_ctx *ctx);
void nd_case_table_release(nd_case_table *table);

#endif
