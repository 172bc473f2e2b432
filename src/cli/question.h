/* A query in the open, so that a refusal can try variants of it. */
#ifndef CLI_QUESTION_H
#define CLI_QUESTION_H

#include "ndice.h"

enum {
    MAX_COLUMNS = 32 /* more than the library has; none is shown twice */
};

typedef struct {
    ndice_column at[MAX_COLUMNS];
    size_t count;
} column_list;

/* Piece `index` of `count`, from 1. Zeros stand for the whole. */
typedef struct {
    uint64_t index, count;
} shard;

typedef struct {
    bool is_event;
    int64_t low, high; /* the event's bounds, or else the range of rows */
    shard piece;
    ndice_quantity quantity;
    column_list columns;
    size_t digits;
    ndice_rounding rounding;
    uint64_t modulus; /* or 0 */
} question;

/* The names that options and JSON use; NULL past the last. */
const char *quantity_name(size_t quantity);
const char *rounding_name(size_t rounding);
const char *meaning_name(size_t meaning);
const char *float_type_name(size_t type);

/* Release the query whatever the result. */
ndice_status question_query(ndice_query **out, const question *asked);

#endif
