/* Another program's numbers, read from the text or the .npy file that it wrote. */
#ifndef CLI_READ_READING_H
#define CLI_READ_READING_H

#include "ndice.h"

typedef enum {
    VALUE_INTEGER,  /* "27" */
    VALUE_DECIMAL,  /* "0.125", "1.5e-7" */
    VALUE_HEX,      /* "0x1.8p-3" */
    VALUE_FRACTION, /* "5/36" */
    VALUE_BINARY    /* in `binary`: from a .npy file, or NaN or an infinity from any file */
} value_form;

typedef struct {
    value_form form;
    const char *text; /* as ndice_number_parse reads it; NULL for VALUE_BINARY */
    double binary;
    int64_t outcome; /* if the reading has outcomes */
    size_t line;     /* from 1; in a .npy file, the row */
} read_value;

/* What the caller knows. It only ever chooses between readings that the file allows. */
typedef struct {
    const char *column; /* of the values: a name, or a number from 1; or NULL */
    int64_t lowest;     /* of the outcomes that can occur */
    int64_t highest;
    uint64_t outcome_count;
    bool expects_counts;
    bool partial;
} reading_hints;

typedef struct {
    read_value *values; /* by ascending outcome, none repeated; without outcomes, in list order */
    size_t count;
    bool has_outcomes;
    bool has_remainder;   /* the last value is for ">B": every outcome above its `outcome`, B */
    bool marked_percent;  /* by % signs, or by a header */
    bool marked_counts;   /* by a header, or an integer dtype */
    bool marked_binary32; /* by a dtype */
    bool marked_binary64;

    /* Over the integer and decimal values alone. */
    int64_t most_places; /* once the exponent is applied: 1.5e-7 has 8 */
    size_t most_digits;  /* significant */
    bool all_zero;

    char shape[160]; /* how it was read, for the report; free of control characters */
    struct reading_storage *storage;
} reading;

/* Why a file cannot be read: the line, the cause and the fix, free of control characters. */
typedef struct {
    bool past_limit;
    char message[400];
} reading_error;

/* The stated limit on a file's size. */
#define READING_MAX_BYTES ((size_t)1 << 30)

/* bytes[length] must be 0. A file with no numbers is read, as no values. The reading does not refer
 * to the bytes, and must be released even after a failure. */
bool read_values(reading *out, const char *bytes, size_t length, const reading_hints *hints,
                 reading_error *error);
void reading_release(reading *values);

/* A fixture: a header, then one case a row. */
typedef struct {
    const char **names;
    size_t column_count;
    read_value *cells; /* row by row; a cell that is not a number has NULL text and VALUE_INTEGER */
    size_t row_count;
    bool *percent_columns;
    bool *count_columns;
    char shape[160];
    struct reading_storage *storage;
} case_table;

bool read_cases(case_table *out, const char *bytes, size_t length, reading_error *error);
void case_table_release(case_table *table);

/* Sets the reading's most_places, most_digits and all_zero from its values. */
void reading_measure(reading *values);

#endif
