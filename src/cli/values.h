/* The arguments of options. Each reader reports a bad one under the option's name. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "question.h"
#include "report.h"

typedef struct {
    const char *option; /* without its dashes */
    const char *text;
} argument;

typedef struct {
    const char *option;  /* that gave it; NULL if none did */
    const char *formula; /* if it has {n}, and then the rest is empty */
    char *digits;        /* the integer in full, for ndice_text_free */
    int64_t value;       /* held to just outside the range of outcomes */
} bound;

/* Gives the choices in turn, then NULL. An empty name is no choice. */
typedef const char *(*name_fn)(size_t index);

typedef struct {
    size_t at[MAX_COLUMNS];
    size_t count;
} choice_list;

exit_code read_choice(size_t *index, argument given, name_fn name);
/* Several, between commas, and none twice. */
exit_code read_choices(choice_list *list, argument given, name_fn name);
exit_code read_columns(column_list *columns, argument given);
exit_code read_bound(bound *out, argument given);
/* The same, but one with {n} is only kept. */
exit_code read_swept_bound(bound *out, argument given);
/* An integer, or any expression without dice. */
exit_code evaluate_bound(bound *out, argument given);
exit_code read_sweep(const char **list, argument given);
exit_code read_digits(size_t *digits, argument given);
exit_code read_modulus(uint64_t *modulus, argument given);
exit_code read_threads(unsigned *threads, argument given);
exit_code read_shard(shard *piece, argument given);
exit_code read_size(uint64_t *bytes, argument given);
exit_code read_seconds(double *seconds, argument given);
/* Keeps the text, once it is known to be a number that is not negative. */
exit_code read_tolerance(const char **text, argument given);
/* The same, for a number from 0 to 1. */
exit_code read_chance(const char **text, argument given);

/* The integer, held to just outside the range of outcomes. */
int64_t clamp_outcome(const mpz_t value);

#endif
