/* ndice: exact distributions of dice.
 *
 * There are three routes to an answer:
 *   - the whole table, in memory           ndice_dist_new
 *   - one event, without the table         ndice_probability, ndice_event_probability
 *   - rows, streamed in small memory       ndice_rows_new
 *
 * ndice_roll_new keeps the work between such questions.
 * ndice_stats_new gives moments and quantiles, and ndice_verify_text tests another program's
 * numbers.
 *
 * As in GMP, outputs come first and numbers go into the caller's initialised mpz_t or mpq_t. Every
 * mpq_t is in lowest terms. Wherever a context is taken, NULL means the defaults. A function that
 * makes a handle sets it to NULL on failure, and every _free function accepts NULL. The library
 * never prints, exits or keeps global settings. Expressions and tables are immutable, so threads
 * may share them; any other handle belongs to one thread at a time.
 *
 * A roll has a total number of equally likely ways. An event's count is the ways in which it holds,
 * and its probability, or chance, is count / total.
 *
 * In the costs below, R is the number of rows, L the length of the total, and M(L) the time of one
 * product of that length.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef NDICE_H
#define NDICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define NDICE_API __attribute__((visibility("default")))
#define NDICE_CHECKED __attribute__((visibility("default"), warn_unused_result))
#else
#define NDICE_API
#define NDICE_CHECKED
#endif

/* ---- Limits ---------------------------------------------------------------------------------- */

#define NDICE_MAX_OUTCOME (INT64_C(1) << 62) /* in magnitude */
#define NDICE_MAX_TEXT_BYTES (1 << 24)       /* of an expression */
#define NDICE_MAX_FILE_BYTES (1 << 30)       /* of a file to verify, unless it holds samples */
#define NDICE_MAX_NESTING 200
#define NDICE_MAX_INDEXED_TERMS 100000 /* that the indexed sums in one sum may have */
#define NDICE_MAX_DIGITS 10000000
#define NDICE_MAX_THREADS 1024
#define NDICE_MAX_ROLLS 64 /* side by side in a document, and curves in a chart */

/* The version of the library in use, as "MAJOR.MINOR.PATCH". */
NDICE_API const char *ndice_version(void);

/* ---- Statuses -------------------------------------------------------------------------------- */

/* Later releases may append to this and to every other enumeration. */
typedef enum ndice_status {
    NDICE_OK = 0,
    NDICE_ERROR_INPUT = 1,     /* bad text or a bad argument */
    NDICE_ERROR_NO_METHOD = 2, /* a fair question that the method, or every method, cannot answer */
    NDICE_ERROR_LIMIT = 3,     /* past a limit on size, memory or work */
    NDICE_ERROR_MEMORY = 4,    /* an allocation failed */
    NDICE_ERROR_NO_VALUE = 5,  /* this result does not hold that value */
    NDICE_ERROR_CANCELLED = 6, /* a callback asked to stop */
    NDICE_ERROR_CHECK = 7      /* two independent routes disagree */
} ndice_status;

/* A few fixed words for a status. The context has the full message. */
NDICE_API const char *ndice_status_text(ndice_status status);

/* ---- The context: options, and the last error. Every call is O(1). --------------------------- */

typedef struct ndice_ctx ndice_ctx;

typedef enum ndice_method {
    NDICE_METHOD_AUTO = 0, /* the cheapest by estimate */
    NDICE_METHOD_ENUMERATE = 1,
    NDICE_METHOD_CONVOLVE = 2,
    NDICE_METHOD_RECURRENCE = 3,
    NDICE_METHOD_CLOSED_FORM = 4,
    NDICE_METHOD_ENCLOSE = 5 /* proved bounds, for the rounded columns of sums */
} ndice_method;

/* NULL if memory ran out. */
NDICE_API ndice_ctx *ndice_ctx_new(void);
NDICE_API void ndice_ctx_free(ndice_ctx *ctx);

/* The message of the last failure, or "". A fault in an expression's text is given with its place.
 * The message is UTF-8 and holds no control characters. */
NDICE_API const char *ndice_ctx_error(const ndice_ctx *ctx);

/* That place as an offset in bytes from the start of the text, or SIZE_MAX if it has none. */
NDICE_API size_t ndice_ctx_error_offset(const ndice_ctx *ctx);

/* A job, or a step of it, that would need more is refused before it allocates. 0 restores the
 * default: three quarters of what the process may use (RAM, cgroup, address space limit). */
NDICE_API void ndice_ctx_set_max_memory(ndice_ctx *ctx, uint64_t bytes);

/* The limit on estimated work, in seconds of one current core. A job that is under way stops when
 * it has counted twice as much. 0 restores the default of four hours, and UINT64_MAX lifts the
 * limit. */
NDICE_API void ndice_ctx_set_max_work(ndice_ctx *ctx, uint64_t seconds);

NDICE_CHECKED ndice_status ndice_ctx_set_method(ndice_ctx *ctx, ndice_method method);

/* "auto", "enumerate", "convolve", "recurrence", "closed-form" or "enclose"; NULL past the last. */
NDICE_API const char *ndice_method_name(ndice_method method);

/* The most threads that a call may use: 1, the default, to NDICE_MAX_THREADS. No result depends on
 * it, and small jobs use only one. */
NDICE_CHECKED ndice_status ndice_ctx_set_threads(ndice_ctx *ctx, unsigned threads);

/* Whether to confirm the counts by an independent route, modulo a large prime. A disagreement is
 * NDICE_ERROR_CHECK; for streamed rows it comes in place of the last row. A whole table costs one
 * more pass, and an event or a window time O(range of outcomes) on words. That confirms sums of
 * dice. The counts of most pools, functions and explosions are only checked to add up to their
 * total, and no check covers rounding or text. A checked job never uses NDICE_METHOD_ENCLOSE. */
NDICE_API void ndice_ctx_set_check(ndice_ctx *ctx, bool check);

/* Takes the estimated share of the work that is done, from 0 to 1 and never falling. It is called
 * on the caller's thread, every few milliseconds or between single large products, and not at all
 * in a shorter job. It returns false to stop the job, which gives NDICE_ERROR_CANCELLED. */
typedef bool (*ndice_progress_fn)(double done, void *data);

/* NULL for none. */
NDICE_API void ndice_ctx_set_progress(ndice_ctx *ctx, ndice_progress_fn progress, void *data);

/* ---- Numbers and text ------------------------------------------------------------------------ */

typedef enum ndice_rounding {
    NDICE_ROUND_EVEN = 0,    /* to nearest, ties to even */
    NDICE_ROUND_HALF_UP = 1, /* to nearest, ties away from zero */
    NDICE_ROUND_DOWN = 2,    /* toward minus infinity */
    NDICE_ROUND_UP = 3       /* toward plus infinity */
} ndice_rounding;

/* Each writes the exact value, or the exact value rounded once, the same in every locale. Release
 * the text with ndice_text_free. Time O(M(n) log n) and memory O(n), for n digits in and out. */

/* "5/36", "0", "-7". */
NDICE_CHECKED ndice_status ndice_format_fraction(char **text, const mpq_t value);
/* "0.13889". */
NDICE_CHECKED ndice_status ndice_format_decimal(char **text, const mpq_t value, size_t places,
                                                ndice_rounding rule);
/* "1.3889e-01", with at least one significant digit. */
NDICE_CHECKED ndice_status ndice_format_sci(char **text, const mpq_t value, size_t digits,
                                            ndice_rounding rule);
/* The shortest decimal that reads back as the rounded binary64, or binary32. */
NDICE_CHECKED ndice_status ndice_format_double(char **text, const mpq_t value, ndice_rounding rule);
NDICE_CHECKED ndice_status ndice_format_float(char **text, const mpq_t value, ndice_rounding rule);
/* The rounded binary64 as C's %a writes it. */
NDICE_CHECKED ndice_status ndice_format_hex(char **text, const mpq_t value, ndice_rounding rule);

/* The natural logarithm of a value that is not negative, spelled as sci; "-inf" for 0. */
NDICE_CHECKED ndice_status ndice_format_log(char **text, const mpq_t value, size_t digits,
                                            ndice_rounding rule);

NDICE_API void ndice_text_free(char *text);

/* The value rounded once, subnormals and overflow as in IEEE 754. Time O(n) for n digits. */
NDICE_CHECKED ndice_status ndice_round_double(double *out, const mpq_t value, ndice_rounding rule);
NDICE_CHECKED ndice_status ndice_round_float(float *out, const mpq_t value, ndice_rounding rule);

/* Reads one number exactly, as a weight is read: "3", "-1/3", "0.99", "1e-20", "0x1.8p-3",
 * "f64(0.1)". Time O(M(n) log n) for a result of n digits. */
NDICE_CHECKED ndice_status ndice_number_parse(mpq_t value, const char *text, ndice_ctx *ctx);

/* ---- n fair dice with faces 1..sides, in one call -------------------------------------------- */

/* The ways to roll the sum, and its chance. Time O(M(L) log^2 L), memory O(L log L). */
NDICE_CHECKED ndice_status ndice_count(mpz_t count, uint64_t n, uint64_t sides, int64_t sum,
                                       ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_probability(mpq_t p, uint64_t n, uint64_t sides, int64_t sum,
                                             ndice_ctx *ctx);

/* ---- Expressions. Time and memory follow the length of the text. ----------------------------- */

typedef struct ndice_expr ndice_expr;

/* Reads dice notation, in UTF-8. A bare number is a constant. */
NDICE_CHECKED ndice_status ndice_expr_parse(ndice_expr **out, const char *text, ndice_ctx *ctx);

/* The sum of n dice that show faces[i] with weight weights[i], for i < face_count. A repeated face
 * adds weight. The weights are only read: C11 cannot pass an mpz_t array as const. */
NDICE_CHECKED ndice_status ndice_expr_from_weights(ndice_expr **out, uint64_t n,
                                                   const int64_t *faces, mpz_t *weights,
                                                   size_t face_count, ndice_ctx *ctx);

/* The sum, and the difference, of independent rolls. The operands may be freed afterwards. Earlier
 * sums are shared, not copied, so a chain of n calls takes time O(n log n). */
NDICE_CHECKED ndice_status ndice_expr_add(ndice_expr **out, const ndice_expr *left,
                                          const ndice_expr *right, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_subtract(ndice_expr **out, const ndice_expr *left,
                                               const ndice_expr *right, ndice_ctx *ctx);

/* The sum of `count` independent rolls, or 0 for none, in linear time. The terms are not changed,
 * and may be freed afterwards. */
NDICE_CHECKED ndice_status ndice_expr_sum(ndice_expr **out, ndice_expr *const *terms, size_t count,
                                          ndice_ctx *ctx);

/* Operations on independent rolls: A*B, A//B, A%B, -A, and the sum of n separate rolls of A. The
 * operands are copied, and may be freed afterwards. */
NDICE_CHECKED ndice_status ndice_expr_multiply(ndice_expr **out, const ndice_expr *left,
                                               const ndice_expr *right, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_floor_divide(ndice_expr **out, const ndice_expr *left,
                                                   const ndice_expr *right, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_modulo(ndice_expr **out, const ndice_expr *left,
                                             const ndice_expr *right, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_negate(ndice_expr **out, const ndice_expr *operand,
                                             ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_copies(ndice_expr **out, uint64_t n,
                                             const ndice_expr *operand, ndice_ctx *ctx);

/* As in the notation, and within its limits: n fair dice, one die d{face:weight,...}, the named
 * distributions, and the sum of binom(1,p) for each chance. The arrays are only read. */
NDICE_CHECKED ndice_status ndice_expr_dice(ndice_expr **out, uint64_t n, uint64_t sides,
                                           ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_die(ndice_expr **out, const int64_t *faces, mpq_t *weights,
                                          size_t count, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_binom(ndice_expr **out, uint64_t n, const mpq_t p,
                                            ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_nbinom(ndice_expr **out, uint64_t r, const mpq_t p,
                                             ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_hypergeom(ndice_expr **out, uint64_t items, uint64_t marked,
                                                uint64_t drawn, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_expr_poisson_binom(ndice_expr **out, mpq_t *chances, size_t count,
                                                    ndice_ctx *ctx);

/* The expression as it was read, in ASCII. It parses back to the same expression. Release the text
 * with ndice_text_free. */
NDICE_CHECKED ndice_status ndice_format_expr(char **text, const ndice_expr *expr);

/* One line on a spelling that players often mean otherwise, such as max(4d6), or "". Release the
 * text with ndice_text_free. */
NDICE_CHECKED ndice_status ndice_format_note(char **text, const ndice_expr *expr);

/* False if it is only arithmetic on numbers. */
NDICE_API bool ndice_expr_has_dice(const ndice_expr *expr);

/* The number of its results: 2 for "(d6,d8)", and otherwise as a rule 1. Several results have rows,
 * from ndice_roll_joint_rows, estimates and documents. Every call that takes or gives a single
 * outcome refuses them with NDICE_ERROR_INPUT. */
NDICE_API size_t ndice_expr_width(const ndice_expr *expr);

NDICE_API void ndice_expr_free(ndice_expr *expr);

/* The least and the greatest outcome that can occur, and how many can. With no greatest, `highest`
 * is INT64_MAX and `count` UINT64_MAX. For sums this is as a rule instant at any n; otherwise it
 * costs the table. */
NDICE_CHECKED ndice_status ndice_expr_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                              const ndice_expr *expr, ndice_ctx *ctx);

/* ---- The whole table ------------------------------------------------------------------------- */

typedef struct ndice_dist ndice_dist;

/* Memory O(R L), halved when the table is symmetric. Time O(R L) for a few kinds of dice; in
 * general, see ndice_estimate_new. The table does not refer to the expression or the context. */
NDICE_CHECKED ndice_status ndice_dist_new(ndice_dist **out, const ndice_expr *expr, ndice_ctx *ctx);
NDICE_API void ndice_dist_free(ndice_dist *dist);

/* The rows are the outcomes that can occur, ascending from row 0. Past the last row the outcome is
 * INT64_MAX, which no roll gives. Time O(1). */
NDICE_API size_t ndice_dist_size(const ndice_dist *dist);
NDICE_API int64_t ndice_dist_outcome(const ndice_dist *dist, size_t row);

/* An endless explosion's table stops at the first outcome beyond which less than 10^-9 remains.
 * This says whether there is such a remainder; it is all the outcomes past the last row. For other
 * bounds, stream the rows of a range. Time O(1). */
NDICE_API bool ndice_dist_has_remainder(const ndice_dist *dist);
/* Its exact chance, or 0. Time: one gcd. */
NDICE_CHECKED ndice_status ndice_dist_remainder(mpq_t p, const ndice_dist *dist);

/* An outcome that cannot occur has 0 ways, but one in the remainder gives NDICE_ERROR_NO_VALUE. An
 * endless explosion has chances and no ways, so its total and its counts always give that. */

/* The ways in all, and the ways to roll an outcome. Time O(L + log R). */
NDICE_CHECKED ndice_status ndice_dist_total(mpz_t total, const ndice_dist *dist);
NDICE_CHECKED ndice_status ndice_dist_count(mpz_t count, const ndice_dist *dist, int64_t outcome);

/* Time O(L + log R) as a rule for sums, and one gcd otherwise. */
NDICE_CHECKED ndice_status ndice_dist_probability(mpq_t p, const ndice_dist *dist, int64_t outcome);

/* ---- One event ------------------------------------------------------------------------------- */

/* The ways, and the chance, that at_least <= X <= at_most. INT64_MIN or INT64_MAX leaves that end
 * open. For like fair dice and for two-faced dice the cost is that of ndice_count; other sums
 * stream as far as they must. */
NDICE_CHECKED ndice_status ndice_event_count(mpz_t count, const ndice_expr *expr, int64_t at_least,
                                             int64_t at_most, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_event_probability(mpq_t p, const ndice_expr *expr,
                                                   int64_t at_least, int64_t at_most,
                                                   ndice_ctx *ctx);

/* ---- Queries: which rows, and how they are written. Every call is O(1). ---------------------- */

typedef struct ndice_query ndice_query;

/* The event of the row for outcome x. */
typedef enum ndice_quantity {
    NDICE_QUANTITY_PMF = 0,     /* X = x */
    NDICE_QUANTITY_CDF = 1,     /* X <= x */
    NDICE_QUANTITY_SF = 2,      /* X > x */
    NDICE_QUANTITY_AT_LEAST = 3 /* X >= x */
} ndice_quantity;

typedef enum ndice_column {
    /* Exact. */
    NDICE_COLUMN_COUNT = 0,
    NDICE_COLUMN_TOTAL = 1,
    NDICE_COLUMN_FRACTION = 2,    /* "5/36", "0", "1" */
    NDICE_COLUMN_NUMERATOR = 3,   /* of that fraction */
    NDICE_COLUMN_DENOMINATOR = 4, /* of that fraction; "1" for a whole number */
    /* Rounded, and spelled as by the ndice_format functions. */
    NDICE_COLUMN_DECIMAL = 5,
    NDICE_COLUMN_PERCENT = 6,
    NDICE_COLUMN_SCI = 7,
    NDICE_COLUMN_DOUBLE = 8,
    NDICE_COLUMN_FLOAT = 9,
    NDICE_COLUMN_HEX = 10,
    NDICE_COLUMN_LOG = 11 /* the natural logarithm, spelled as sci; "-inf" for 0 */
} ndice_column;

/* "count", "total", "fraction" and so on; NULL past the last column. */
NDICE_API const char *ndice_column_name(ndice_column column);

/* Every row of the pmf, no columns, 5 digits, ties to even. NULL if memory ran out. */
NDICE_API ndice_query *ndice_query_new(void);
NDICE_API void ndice_query_free(ndice_query *query);

NDICE_CHECKED ndice_status ndice_query_set_quantity(ndice_query *query, ndice_quantity quantity);

/* Only the rows with from <= outcome <= to. INT64_MIN or INT64_MAX leaves that end open. */
NDICE_API void ndice_query_set_range(ndice_query *query, int64_t from, int64_t to);

/* Only piece `index` of `count`, from 1. The pieces are of about equal work, and in order they are
 * the whole, provided that the expression, the query and the library's version are the same. An
 * event's one row is in the first piece. */
NDICE_CHECKED ndice_status ndice_query_set_shard(ndice_query *query, uint64_t index,
                                                 uint64_t count);

/* In place of a table, one row for the event at_least <= X <= at_most. The quantity and the range
 * then play no part, and the row's outcome is at_least. */
NDICE_API void ndice_query_set_event(ndice_query *query, int64_t at_least, int64_t at_most);

/* The columns that will be asked for as text, which decide the cheapest route. With none, the
 * route is the best for ndice_row_count and ndice_row_probability. With only rounded ones, a large
 * sum is enclosed between proved bounds: the text is the same, at any n. */
NDICE_CHECKED ndice_status ndice_query_set_columns(ndice_query *query, const ndice_column *columns,
                                                   size_t column_count);

/* Places for decimal and percent; significant digits, at least one, for sci and log. */
NDICE_CHECKED ndice_status ndice_query_set_digits(ndice_query *query, size_t digits);
NDICE_CHECKED ndice_status ndice_query_set_rounding(ndice_query *query, ndice_rounding rule);

/* The same rows, with the count and the total modulo 2 <= modulus < 2^63; 0 is for none. They have
 * no other column, and asking one for its chance gives NDICE_ERROR_NO_VALUE. Sums work on words. */
NDICE_CHECKED ndice_status ndice_query_set_modulus(ndice_query *query, uint64_t modulus);

/* ---- Estimates ------------------------------------------------------------------------------- */

typedef struct ndice_estimate ndice_estimate;

/* What ndice_rows_new would do, or with a NULL query ndice_dist_new. It succeeds for a job past
 * the limits on memory and work. Time and memory follow the expression, but a moment more may go on
 * working out small parts, and on trying a job whose size shows only as it runs. */
NDICE_CHECKED ndice_status ndice_estimate_new(ndice_estimate **out, const ndice_expr *expr,
                                              const ndice_query *query, ndice_ctx *ctx);
NDICE_API void ndice_estimate_free(ndice_estimate *estimate);

NDICE_API ndice_method ndice_estimate_method(const ndice_estimate *estimate);
/* Upper bounds, under that context. Where nothing less is proved, the memory is its limit, and
 * the job is still admitted by its likely cost. They are doubles because a refused job can pass
 * 2^64. */
NDICE_API double ndice_estimate_rows(const ndice_estimate *estimate);
NDICE_API double ndice_estimate_output_bytes(const ndice_estimate *estimate);
NDICE_API double ndice_estimate_memory_bytes(const ndice_estimate *estimate);
/* Rough, in seconds of one current core. */
NDICE_API double ndice_estimate_work_seconds(const ndice_estimate *estimate);
/* NDICE_ERROR_LIMIT, with the reason in the context, if that context would refuse the job. */
NDICE_CHECKED ndice_status ndice_estimate_admit(const ndice_estimate *estimate, ndice_ctx *ctx);

/* ---- Rows ------------------------------------------------------------------------------------ */

typedef struct ndice_rows ndice_rows;
typedef struct ndice_row ndice_row;

/* Plans the query, and refuses it if it is past a limit. The query is copied, and NULL means a new
 * one. The expression and the context must outlive the rows: later failures are reported in that
 * context. Sums of a few kinds of dice stream in memory O(L) for each face and time O(L) a row. */
NDICE_CHECKED ndice_status ndice_rows_new(ndice_rows **out, const ndice_expr *expr,
                                          const ndice_query *query, ndice_ctx *ctx);
NDICE_API void ndice_rows_free(ndice_rows *rows);

/* The next row, or NULL after the last. It belongs to the rows, and lasts until they move on. */
NDICE_CHECKED ndice_status ndice_rows_next(ndice_row **row, ndice_rows *rows);

/* The outcome of the row that ndice_rows_next would give, or INT64_MAX after the last. */
NDICE_CHECKED ndice_status ndice_rows_peek(int64_t *outcome, ndice_rows *rows);

/* The row of a table's quantity at any outcome, even one that cannot occur. ndice_rows_next then
 * goes on after it. Ascending outcomes within the query's range cost no more than the rows between
 * them; any other can cost as much as a separate event. */
NDICE_CHECKED ndice_status ndice_rows_seek(ndice_row **row, ndice_rows *rows, int64_t outcome);

/* Time O(1). */
NDICE_API int64_t ndice_row_outcome(const ndice_row *row);
/* The row's results, and how many they are. They last as long as the row. Time O(1). */
NDICE_API const int64_t *ndice_row_outcomes(const ndice_row *row, size_t *width);
/* The pmf of an endless explosion ends with one row for all that is left: the chance that X is
 * above the row's outcome. That is the end of the query's range or, if that is open, the first
 * outcome beyond which less than 10^-9 remains. The other quantities stop at the same place, with
 * no such row. ndice_rows_peek does not give it. Time O(1). */
NDICE_API bool ndice_row_is_remainder(const ndice_row *row);
/* Whether the row's chance is exactly 0. Time O(1). */
NDICE_API bool ndice_row_is_zero(const ndice_row *row);

/* The row's numbers, at the cost of the ndice_dist getters. */
NDICE_CHECKED ndice_status ndice_row_count(mpz_t count, ndice_row *row);
NDICE_CHECKED ndice_status ndice_row_total(mpz_t total, ndice_row *row);
NDICE_CHECKED ndice_status ndice_row_probability(mpq_t p, ndice_row *row);
/* Rounded by the query's rule. Time O(1) as a rule. */
NDICE_CHECKED ndice_status ndice_row_double(double *out, ndice_row *row);
/* Its natural logarithm, likewise; -inf for 0. The best route is that of a query for the log column
 * with 17 digits. */
NDICE_CHECKED ndice_status ndice_row_log(double *out, ndice_row *row);

/* Proved bounds: low 2^exponent <= the chance <= high 2^exponent, with high - low at most 2^-bits
 * of low. For a query of rounded columns this needs no count, and takes milliseconds at any n. */
NDICE_CHECKED ndice_status ndice_row_bounds(mpz_t low, mpz_t high, int64_t *exponent,
                                            ndice_row *row, size_t bits);

/* A column as text, which lasts until the next call on the row. Any column may be asked for; those
 * of the query take time O(length of the text) as a rule. */
NDICE_CHECKED ndice_status ndice_row_text(const char **text, ndice_row *row, ndice_column column);

/* ---- Writing all the rows at full speed ------------------------------------------------------ */

/* Growing text. Appending takes time O(length) and fails only when memory runs out. */
typedef struct ndice_buffer ndice_buffer;

/* NULL if memory ran out. */
NDICE_API ndice_buffer *ndice_buffer_new(void);
NDICE_API void ndice_buffer_free(ndice_buffer *buffer);
NDICE_API void ndice_buffer_clear(ndice_buffer *buffer);
/* NUL-terminated; it lasts until the buffer changes. */
NDICE_API const char *ndice_buffer_text(const ndice_buffer *buffer);
NDICE_API size_t ndice_buffer_length(const ndice_buffer *buffer);

NDICE_CHECKED ndice_status ndice_buffer_append(ndice_buffer *buffer, const char *text,
                                               size_t length);
NDICE_CHECKED ndice_status ndice_buffer_append_integer(ndice_buffer *buffer, int64_t value);
/* What ndice_row_text gives, with no copy between. */
NDICE_CHECKED ndice_status ndice_buffer_append_column(ndice_buffer *buffer, ndice_row *row,
                                                      ndice_column column);

/* Appends one row's text. Several threads may be in it at once, each with its own buffer and row,
 * and in no set order. */
typedef ndice_status (*ndice_render_fn)(ndice_buffer *buffer, ndice_row *row, void *data);

/* Takes the text of some whole rows. Calls come one at a time and in order, from any of the
 * threads. It returns false to stop, which gives NDICE_ERROR_CANCELLED. */
typedef bool (*ndice_sink_fn)(const char *text, size_t length, void *data);

/* Renders every row that is left, and hands the text to the sink in blocks. Memory is one block, of
 * up to 1 MiB or one row, for each thread. */
NDICE_CHECKED ndice_status ndice_rows_write(ndice_rows *rows, ndice_render_fn render,
                                            ndice_sink_fn sink, void *data);

/* ---- Statistics ------------------------------------------------------------------------------ */

/* Works each statistic out when it is asked for, and keeps what they share. The moments of sums, of
 * exploding dice and of a random number of dice need no table, and are instant at any n. The rest
 * cost at most the table. */
typedef struct ndice_stats ndice_stats;

typedef enum ndice_statistic {
    NDICE_STATISTIC_MIN = 0,
    NDICE_STATISTIC_MAX = 1,
    NDICE_STATISTIC_MEAN = 2,
    NDICE_STATISTIC_VARIANCE = 3,
    NDICE_STATISTIC_SD = 4,
    NDICE_STATISTIC_SKEWNESS = 5,
    NDICE_STATISTIC_KURTOSIS = 6, /* the excess */
    NDICE_STATISTIC_MEDIAN = 7,   /* the quantile at 1/2 */
    NDICE_STATISTIC_MODE = 8      /* the least, if several tie */
} ndice_statistic;

/* "min", "max", "mean" and so on; NULL past the last statistic. */
NDICE_API const char *ndice_statistic_name(ndice_statistic statistic);

/* The expression and the context must outlive it: later failures are reported in that context. */
NDICE_CHECKED ndice_status ndice_stats_new(ndice_stats **out, const ndice_expr *expr,
                                           ndice_ctx *ctx);
NDICE_API void ndice_stats_free(ndice_stats *stats);

/* NDICE_ERROR_NO_VALUE if the value is irrational, unbounded or undefined; NDICE_ERROR_NO_METHOD if
 * only bounds on it are known, which ndice_format_statistic can still round. */
NDICE_CHECKED ndice_status ndice_stats_value(mpq_t value, ndice_stats *stats,
                                             ndice_statistic statistic);

/* The value rounded once, even if it is irrational; "inf" or "-inf" if it is unbounded, and "nan"
 * for the skewness or kurtosis of a constant. Release the text with ndice_text_free. */
NDICE_CHECKED ndice_status ndice_format_statistic(char **text, ndice_stats *stats,
                                                  ndice_statistic statistic, size_t places,
                                                  ndice_rounding rule);

/* The same as a double. */
NDICE_CHECKED ndice_status ndice_stats_double(double *out, ndice_stats *stats,
                                              ndice_statistic statistic, ndice_rounding rule);

/* The least outcome x that can occur with P(X <= x) >= q, and the least with P(X > x) <= q, for q
 * from 0 to 1. NDICE_ERROR_NO_VALUE if there is none, as for q = 1 of an endless explosion. */
NDICE_CHECKED ndice_status ndice_stats_quantile(int64_t *x, ndice_stats *stats, const mpq_t q);
NDICE_CHECKED ndice_status ndice_stats_upper_quantile(int64_t *x, ndice_stats *stats,
                                                      const mpq_t q);

/* ---- A prepared roll: many questions, and nothing worked out twice --------------------------- */

/* Keeps what its questions work out, such as the table of a pool, for the next one. What it keeps
 * counts against the memory limit of each question. The roll and the handles made from it belong
 * together to one thread at a time. After any failure it can be asked again. */
typedef struct ndice_roll ndice_roll;

/* Does no long work. The expression must outlive the roll, and the roll the handles made from it.
 * The context is not kept: each question has its own. */
NDICE_CHECKED ndice_status ndice_roll_new(ndice_roll **out, const ndice_expr *expr, ndice_ctx *ctx);
NDICE_API void ndice_roll_free(ndice_roll *roll);

/* Whether it holds an endless explosion or steps with no greatest value, and so has chances but no
 * counts or total. Steps with many states count as such until a question has visited them all. Time
 * O(1). */
NDICE_API bool ndice_roll_is_endless(const ndice_roll *roll);

/* As ndice_rows_new, ndice_stats_new, ndice_estimate_new and ndice_expr_support. For one event, ask
 * for the rows of a query that has it. */
NDICE_CHECKED ndice_status ndice_roll_rows(ndice_rows **out, ndice_roll *roll,
                                           const ndice_query *query, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_roll_stats(ndice_stats **out, ndice_roll *roll, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_roll_estimate(ndice_estimate **out, ndice_roll *roll,
                                               const ndice_query *query, ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_roll_support(int64_t *lowest, int64_t *highest, uint64_t *count,
                                              ndice_roll *roll, ndice_ctx *ctx);

/* As ndice_expr_width. Time O(1). */
NDICE_API size_t ndice_roll_width(const ndice_roll *roll);

/* As ndice_roll_rows, but the roll may have several results, which ndice_row_outcomes reads. Then
 * the query must be the whole pmf or a shard of it, and the cost is that of the table. The rows
 * are those that can occur, in dictionary order. Their numbers, from 0, stand for the outcome in
 * ndice_row_outcome, ndice_rows_peek and ndice_rows_seek. */
NDICE_CHECKED ndice_status ndice_roll_joint_rows(ndice_rows **out, ndice_roll *roll,
                                                 const ndice_query *query, ndice_ctx *ctx);

/* The whole table, as from ndice_dist_new, but it belongs to the roll and lasts as long. */
NDICE_CHECKED ndice_status ndice_roll_dist(const ndice_dist **out, ndice_roll *roll,
                                           ndice_ctx *ctx);

/* Takes the row for outcomes[index]. Any status but NDICE_OK ends the visit with that status. */
typedef ndice_status (*ndice_visit_fn)(size_t index, ndice_row *row, void *data);

/* Hands over the row of the query's quantity at each outcome in turn. They ascend, and may be ones
 * that cannot occur; INT64_MIN and INT64_MAX are the infinities. The query's range, shard and event
 * play no part. Close outcomes share a window of rows and far ones are separate events, each of
 * which is a job for the limits. So ndice_row_outcome need not be outcomes[index]. */
NDICE_CHECKED ndice_status ndice_roll_visit(ndice_roll *roll, const ndice_query *query,
                                            const int64_t *outcomes, size_t count,
                                            ndice_visit_fn visit, void *data, ndice_ctx *ctx);

/* For each q[i], the least outcome whose cdf, rounded to the nearest double, is at least q[i]; or
 * if `is_upper`, whose rounded sf is at most q[i]. At 0 and 1 it is an end of the roll, which is
 * INT64_MIN or INT64_MAX if there is none. Levels that come in the order of their answers cost one
 * quantile for each distinct answer. */
NDICE_CHECKED ndice_status ndice_roll_rounded_quantiles(int64_t *x, ndice_roll *roll,
                                                        const double *q, size_t count,
                                                        bool is_upper, ndice_ctx *ctx);

/* ---- Documents: rolls side by side, as the command writes them ------------------------------- */

/* Begin a section, add its rows or its statistics, and finish. A sweep has a section for each n. */
typedef struct ndice_document ndice_document;

typedef enum ndice_format {
    NDICE_FORMAT_TABLE = 0, /* aligned, with bars, for people */
    NDICE_FORMAT_TSV = 1,
    NDICE_FORMAT_CSV = 2,
    NDICE_FORMAT_JSON = 3,
    NDICE_FORMAT_LIST = 4, /* one column of one roll, in square brackets */
    NDICE_FORMAT_SVG = 5   /* a chart */
} ndice_format;

typedef enum ndice_document_flag {
    NDICE_DOCUMENT_HEADER = 1 << 0,  /* tsv begins with the names of its columns */
    NDICE_DOCUMENT_SWEEP = 1 << 1,   /* any number of sections, with n as the first column */
    NDICE_DOCUMENT_SHORTEN = 1 << 2, /* a table may shorten its last two columns to fit its width */
    NDICE_DOCUMENT_COLOUR = 1 << 3,  /* a table may use a terminal's colours */
    NDICE_DOCUMENT_UNICODE = 1 << 4, /* a table's bars may be UTF-8 */
    NDICE_DOCUMENT_ESTIMATE = 1 << 5 /* in place of the rows, what they would cost */
} ndice_document_flag;

/* `width` is a table's, in characters, and 0 means 80. The text is the same in every locale. The
 * context must outlive the document: later failures are reported there. */
NDICE_CHECKED ndice_status ndice_document_new(ndice_document **out, ndice_format format,
                                              unsigned flags, size_t width, ndice_sink_fn sink,
                                              void *data, ndice_ctx *ctx);
NDICE_API void ndice_document_free(ndice_document *document);

/* Begins a section about `count` rolls, which must last until the next begins or the document is
 * freed. The first section's names, such as "3d6" or "{n}d6", serve for all. The query is copied,
 * and NULL means a new one; statistics use only its digits and rounding. Only a sweep uses n. */
NDICE_CHECKED ndice_status ndice_document_begin(ndice_document *document, int64_t n,
                                                ndice_roll *const *rolls, const char *const *names,
                                                size_t count, const ndice_query *query);

/* Optional: how an end of this section's event or range is written. It is for a value past 64 bits,
 * or one that varies with n by a formula such as "7*{n}//2"; the formula is otherwise NULL. */
NDICE_CHECKED ndice_status ndice_document_name_bound(ndice_document *document, bool is_upper,
                                                     const mpz_t value, const char *formula);

/* The query's rows, over the union of the rolls' outcomes, with these columns in place of the
 * query's. A chart takes none. The cost is that of ndice_rows_write, and memory stays bounded. */
NDICE_CHECKED ndice_status ndice_document_add_rows(ndice_document *document,
                                                   const ndice_column *columns, size_t count);

/* Each adds one line in place of rows, or after a failure nothing. In a chart, which must be a
 * sweep, the line is a point of a curve against n. */
NDICE_CHECKED ndice_status ndice_document_add_statistic(ndice_document *document,
                                                        ndice_statistic statistic);
NDICE_CHECKED ndice_status ndice_document_add_quantile(ndice_document *document, const mpq_t q,
                                                       bool is_upper);

/* Hands the rest of the text to the sink. */
NDICE_CHECKED ndice_status ndice_document_finish(ndice_document *document);

/* ---- Judging another program's numbers ------------------------------------------------------- */

/* A rule, and what it has found so far. Every verdict is exact.
 *
 * By default a value passes if |got - exact| <= r |exact| + the smallest normal + slack, where r is
 * 1e-9 for binary64 and 1e-4 for binary32. For logarithms the first term is r max(|exact|, 1).
 * Counts and fractions must be equal. NaN, infinity and a negative chance are always wrong, but for
 * -inf as the logarithm of 0. */
typedef struct ndice_judge ndice_judge;

typedef enum ndice_meaning {
    NDICE_MEANING_PROBABILITY = 0,
    NDICE_MEANING_PERCENT = 1,
    NDICE_MEANING_LOG = 2,
    NDICE_MEANING_COUNT = 3
} ndice_meaning;

typedef enum ndice_float_type {
    NDICE_FLOAT_BINARY64 = 0,
    NDICE_FLOAT_BINARY32 = 1
} ndice_float_type;

/* How an error is measured. A ULP is that of the exact value in the float type, and no less than
 * the spacing of subnormals. */
typedef enum ndice_measure {
    NDICE_MEASURE_ULPS = 0,
    NDICE_MEASURE_RELATIVE = 1,
    NDICE_MEASURE_ABSOLUTE = 2
} ndice_measure;

/* Probabilities in binary64, by the default rule, with no slack. NULL if memory ran out. This and
 * the setters are O(1). */
NDICE_API ndice_judge *ndice_judge_new(void);
NDICE_API void ndice_judge_free(ndice_judge *judge);

NDICE_CHECKED ndice_status ndice_judge_set_meaning(ndice_judge *judge, ndice_meaning meaning);
NDICE_CHECKED ndice_status ndice_judge_set_type(ndice_judge *judge, ndice_float_type type);

/* Each replaces the default rule, and with several, meeting one is enough. A relative limit has the
 * smallest normal and the slack added, and an absolute one the slack. For ULPs and for correct
 * rounding, the value is first rounded to the nearest float, and there is no slack. */
NDICE_CHECKED ndice_status ndice_judge_allow(ndice_judge *judge, ndice_measure measure,
                                             const mpq_t limit);
NDICE_API void ndice_judge_allow_correctly_rounded(ndice_judge *judge);

/* Says that decimal values were printed to at most so many places and significant digits. With e
 * the exact value's decimal exponent, their slack is max(10^-places, 10^(e - digits + 1)) / 2. Both
 * are within +-NDICE_MAX_DIGITS. */
NDICE_CHECKED ndice_status ndice_judge_set_printed(ndice_judge *judge, int64_t places,
                                                   size_t digits);

/* Judges an array with one value for each outcome that can occur, ascending. Any other length is
 * NDICE_ERROR_INPUT. The cost is that of streaming the rows. */
NDICE_CHECKED ndice_status ndice_judge_array(bool *passed, ndice_judge *judge,
                                             const ndice_expr *expr, ndice_quantity quantity,
                                             const double *values, size_t count, ndice_ctx *ctx);

/* Each judges one value against a row, in a few microseconds as a rule. The quickest rows are those
 * of a query for the double column, or to judge counts and fractions, for no column. A double has
 * no slack, a printed decimal has, and a fraction must by default be equal. */
NDICE_CHECKED ndice_status ndice_judge_double(bool *passed, ndice_judge *judge, ndice_row *row,
                                              double got);
NDICE_CHECKED ndice_status ndice_judge_decimal(bool *passed, ndice_judge *judge, ndice_row *row,
                                               const mpq_t got);
NDICE_CHECKED ndice_status ndice_judge_fraction(bool *passed, ndice_judge *judge, ndice_row *row,
                                                const mpq_t got);

/* The findings. Each call is O(1). */

typedef enum ndice_tally {
    NDICE_TALLY_CHECKED = 0,
    NDICE_TALLY_FAILED = 1,
    NDICE_TALLY_CORRECTLY_ROUNDED = 2, /* its nearest float is that of the exact value */
    NDICE_TALLY_NAN = 3,
    NDICE_TALLY_INFINITE = 4,         /* wrongly */
    NDICE_TALLY_NEGATIVE = 5,         /* but for logarithms */
    NDICE_TALLY_FALSE_ZEROS = 6,      /* 0 for a value that is not, and failed */
    NDICE_TALLY_RIGHT_UNDERFLOWS = 7, /* 0 for one below the smallest normal, and passed */
    NDICE_TALLY_UNCHECKED_ZEROS = 8   /* 0 for any other, passed only by the tolerance */
} ndice_tally;

NDICE_API uint64_t ndice_judge_tally(const ndice_judge *judge, ndice_tally tally);

/* got - exact for the last value, as near as a double holds it. NaN if it has no such measure. */
NDICE_API double ndice_judge_last_error(const ndice_judge *judge, ndice_measure measure);

/* The largest magnitude of an error, and the mean signed error; NaN if no value had the measure. */
NDICE_API double ndice_judge_worst_error(const ndice_judge *judge, ndice_measure measure);
NDICE_API double ndice_judge_mean_error(const ndice_judge *judge, ndice_measure measure);

/* The outcome of the largest error, and how many values were judged before it. */
NDICE_API int64_t ndice_judge_worst_outcome(const ndice_judge *judge, ndice_measure measure);
NDICE_API uint64_t ndice_judge_worst_index(const ndice_judge *judge, ndice_measure measure);

/* Those two errors as sci with three digits, at exponents that no double holds. The status is
 * NDICE_ERROR_NO_VALUE if no value had the measure. Release the text with ndice_text_free. */
NDICE_CHECKED ndice_status ndice_format_worst_error(char **text, const ndice_judge *judge,
                                                    ndice_measure measure);
NDICE_CHECKED ndice_status ndice_format_mean_error(char **text, const ndice_judge *judge,
                                                   ndice_measure measure);

/* What the failures have in common. */
typedef enum ndice_cause {
    NDICE_CAUSE_NONE = 0,           /* no failure, or no pattern */
    NDICE_CAUSE_COUNTS_WRAP_32 = 1, /* counts kept in 32-bit integers */
    NDICE_CAUSE_COUNTS_WRAP_64 = 2,
    NDICE_CAUSE_TOTAL_WRAPS_32 = 3, /* the total kept in one */
    NDICE_CAUSE_TOTAL_WRAPS_64 = 4,
    NDICE_CAUSE_OVERFLOW = 5,        /* the total is past the float type: zeros, NaN, infinity */
    NDICE_CAUSE_UNDERFLOW = 6,       /* small values lost as 0, or their logarithms as -inf */
    NDICE_CAUSE_NOISE = 7,           /* errors of constant size, as from an FFT or 1 - cdf */
    NDICE_CAUSE_SINGLE_PRECISION = 8 /* binary32's accuracy where binary64's was expected */
} ndice_cause;

NDICE_API ndice_cause ndice_judge_cause(const ndice_judge *judge);

/* ---- Verifying a file, an array or a sampler, as `ndice verify` does --------------------------
 */

/* The options of a verification. Wherever one is taken, NULL means the defaults. It is only read,
 * and no report refers to it. */
typedef struct ndice_verifier ndice_verifier;

/* NULL if memory ran out. */
NDICE_API ndice_verifier *ndice_verifier_new(void);
NDICE_API void ndice_verifier_free(ndice_verifier *verifier);

/* Sets an option of `ndice verify`, by its name without the dashes and its argument as it would be
 * typed: "quantity", "as", "type", "digits", "column", "argument", "table", "rel", "abs", "ulp" or
 * "false-alarm"; and with a NULL value "partial", "no-slack" or "correctly-rounded". Time O(1). */
NDICE_CHECKED ndice_status ndice_verifier_set(ndice_verifier *verifier, const char *name,
                                              const char *value, ndice_ctx *ctx);

/* A verdict and its findings. The calls below give NDICE_OK and a report whether the numbers pass
 * or fail. Their cost is that of the rows that the numbers stand for, and a few microseconds for
 * each value. */
typedef struct ndice_report ndice_report;

/* Stores up to `size` bytes, and returns how many: 0 at the end, or -1 with errno set. */
typedef ptrdiff_t (*ndice_source_fn)(void *data, char *bytes, size_t size);

/* Judges a file's bytes, which need no NUL: a table, a histogram or samples. A file that is
 * malformed or ambiguous is NDICE_ERROR_INPUT. From a source, samples take memory only for their
 * distinct outcomes, and anything else is read whole, up to NDICE_MAX_FILE_BYTES. */
NDICE_CHECKED ndice_status ndice_verify_text(ndice_report **out, const ndice_verifier *verifier,
                                             ndice_roll *roll, const char *text, size_t length,
                                             ndice_ctx *ctx);
NDICE_CHECKED ndice_status ndice_verify_stream(ndice_report **out, const ndice_verifier *verifier,
                                               ndice_roll *roll, ndice_source_fn source, void *data,
                                               ndice_ctx *ctx);

/* Judges a fixture. The pattern is notation, with {NAME} for each row's number in that column. */
NDICE_CHECKED ndice_status ndice_verify_cases(ndice_report **out, const ndice_verifier *verifier,
                                              const char *pattern, ndice_source_fn source,
                                              void *data, ndice_ctx *ctx);

/* The type of an array's elements. */
typedef enum ndice_element {
    NDICE_ELEMENT_DOUBLE = 0,
    NDICE_ELEMENT_FLOAT = 1,
    NDICE_ELEMENT_INT64 = 2
} ndice_element;

/* Judges values[i] as the quantity at arguments[i], for i < count, with no slack. The arguments may
 * come in any order and repeat, and may be any real number or an infinity; for a quantile they are
 * chances. At NaN, or at a chance outside 0 to 1, only NaN is right. With NULL arguments the values
 * stand for the outcomes in order. Unless the verifier says otherwise, they are probabilities, of
 * the float type of their array. */
NDICE_CHECKED ndice_status ndice_verify_arrays(ndice_report **out, const ndice_verifier *verifier,
                                               ndice_roll *roll, const void *arguments,
                                               ndice_element argument_type, const void *values,
                                               ndice_element value_type, size_t count,
                                               ndice_ctx *ctx);

/* Judges a sampler that gave outcomes[i] times[i] times, or with NULL times once, for i < count.
 * Independent samples of the roll fail with a chance of at most the option "false-alarm". */
NDICE_CHECKED ndice_status ndice_verify_samples(ndice_report **out, const ndice_verifier *verifier,
                                                ndice_roll *roll, const int64_t *outcomes,
                                                const uint64_t *times, size_t count,
                                                ndice_ctx *ctx);

/* For a caller that runs the program itself. The first makes the failed report of a run that gave
 * nothing to judge, with a short name for the fault, such as "crash", and a sentence. The second
 * marks a report as that of n, in a sweep of so many runs from first to last. Time O(1). */
NDICE_CHECKED ndice_status ndice_report_new_fault(ndice_report **out,
                                                  const ndice_verifier *verifier, ndice_roll *roll,
                                                  const char *name, const char *text,
                                                  ndice_ctx *ctx);
NDICE_API void ndice_report_set_sweep(ndice_report *report, int64_t first, int64_t last,
                                      uint64_t runs, int64_t n);

NDICE_API bool ndice_report_passed(const ndice_report *report);

typedef enum ndice_report_style {
    NDICE_REPORT_TEXT = 0,
    NDICE_REPORT_JSON = 1
} ndice_report_style;

/* The report in UTF-8, with no control character but the line ends. Release the text with
 * ndice_text_free. */
NDICE_CHECKED ndice_status ndice_format_report(char **text, const ndice_report *report,
                                               ndice_report_style style);

NDICE_API void ndice_report_free(ndice_report *report);

#ifdef __cplusplus
}
#endif

#endif
