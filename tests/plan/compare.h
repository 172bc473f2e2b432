/* Compares each of the library's routes with a reference table, through the public header. */
#ifndef TESTS_PLAN_COMPARE_H
#define TESTS_PLAN_COMPARE_H

#include "reference/model.h"

typedef struct {
    const model *source;
    reference_table table;
    mpz_t total;
    ndice_expr *expr;
    ndice_ctx *ctx;
    ndice_method method;
} subject;

/* It takes over the table. */
void subject_open(subject *out, const model *source, reference_table table);
void subject_close(subject *sum);
void subject_use(subject *sum, ndice_method method);

/* Ends the test, naming the expression and the method. */
_Noreturn void subject_fail(const subject *sum, const char *format, ...);

/* False if the method has declined, and may. Any other failure ends the test. */
bool subject_answers(const subject *sum, ndice_status status);

/* Mostly at or beside an outcome that occurs. */
int64_t subject_random_outcome(const subject *sum);
/* Either end may be open. */
void subject_random_range(const subject *sum, int64_t *from, int64_t *to);

void subject_chance(mpq_t chance, const subject *sum, const mpz_t count);

void compare_table(const subject *sum);
void compare_random_event(const subject *sum);
/* A random query, read row by row and then written in one call. */
void compare_random_rows(const subject *sum);

/* Quiet when it holds: Check's own assertions write to a pipe every time. */
#define EXPECT(sum, condition)                                                                     \
    ((condition) ? (void)0 : subject_fail(sum, "%s:%d: %s", __FILE__, __LINE__, #condition))

#endif
