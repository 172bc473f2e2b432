/* The released constants and types of ndice.h. This file stops compiling if one of them changes.
 * Add a line for each new one, and never edit a line. */
#include <ndice.h>

/* NOLINTBEGIN(bugprone-macro-parentheses,misc-redundant-expression): a type cannot be bracketed,
 * and a constant is meant to equal itself. */
#define VALUE(name, value) _Static_assert((name) == (value), #name " has changed")
#define LIMIT(name, value) _Static_assert((name) >= (value), #name " has fallen")
#define HAS_TYPE(pointer, result, ...) _Generic(pointer, result(*)(__VA_ARGS__) : 1, default : 0)
#define FUNCTION(name, ...) _Static_assert(HAS_TYPE(&name, __VA_ARGS__), #name " has changed")
#define CALLBACK(name, ...) _Static_assert(HAS_TYPE((name)0, __VA_ARGS__), #name " has changed")

LIMIT(NDICE_MAX_OUTCOME, INT64_C(4611686018427387904));
LIMIT(NDICE_MAX_TEXT_BYTES, 16777216);
LIMIT(NDICE_MAX_NESTING, 200);
LIMIT(NDICE_MAX_INDEXED_TERMS, 100000);
LIMIT(NDICE_MAX_DIGITS, 10000000);
LIMIT(NDICE_MAX_THREADS, 1024);

VALUE(NDICE_OK, 0);
VALUE(NDICE_ERROR_INPUT, 1);
VALUE(NDICE_ERROR_NO_METHOD, 2);
VALUE(NDICE_ERROR_LIMIT, 3);
VALUE(NDICE_ERROR_MEMORY, 4);
VALUE(NDICE_ERROR_NO_VALUE, 5);
VALUE(NDICE_ERROR_CANCELLED, 6);
VALUE(NDICE_ERROR_CHECK, 7);

VALUE(NDICE_METHOD_AUTO, 0);
VALUE(NDICE_METHOD_ENUMERATE, 1);
VALUE(NDICE_METHOD_CONVOLVE, 2);
VALUE(NDICE_METHOD_RECURRENCE, 3);
VALUE(NDICE_METHOD_CLOSED_FORM, 4);
VALUE(NDICE_METHOD_ENCLOSE, 5);

VALUE(NDICE_ROUND_EVEN, 0);
VALUE(NDICE_ROUND_HALF_UP, 1);
VALUE(NDICE_ROUND_DOWN, 2);
VALUE(NDICE_ROUND_UP, 3);

VALUE(NDICE_QUANTITY_PMF, 0);
VALUE(NDICE_QUANTITY_CDF, 1);
VALUE(NDICE_QUANTITY_SF, 2);
VALUE(NDICE_QUANTITY_AT_LEAST, 3);

VALUE(NDICE_COLUMN_COUNT, 0);
VALUE(NDICE_COLUMN_TOTAL, 1);
VALUE(NDICE_COLUMN_FRACTION, 2);
VALUE(NDICE_COLUMN_NUMERATOR, 3);
VALUE(NDICE_COLUMN_DENOMINATOR, 4);
VALUE(NDICE_COLUMN_DECIMAL, 5);
VALUE(NDICE_COLUMN_PERCENT, 6);
VALUE(NDICE_COLUMN_SCI, 7);
VALUE(NDICE_COLUMN_DOUBLE, 8);
VALUE(NDICE_COLUMN_FLOAT, 9);
VALUE(NDICE_COLUMN_HEX, 10);
VALUE(NDICE_COLUMN_LOG, 11);

VALUE(NDICE_STATISTIC_MIN, 0);
VALUE(NDICE_STATISTIC_MAX, 1);
VALUE(NDICE_STATISTIC_MEAN, 2);
VALUE(NDICE_STATISTIC_VARIANCE, 3);
VALUE(NDICE_STATISTIC_SD, 4);
VALUE(NDICE_STATISTIC_SKEWNESS, 5);
VALUE(NDICE_STATISTIC_KURTOSIS, 6);
VALUE(NDICE_STATISTIC_MEDIAN, 7);
VALUE(NDICE_STATISTIC_MODE, 8);

VALUE(NDICE_MEANING_PROBABILITY, 0);
VALUE(NDICE_MEANING_PERCENT, 1);
VALUE(NDICE_MEANING_LOG, 2);
VALUE(NDICE_MEANING_COUNT, 3);

VALUE(NDICE_FLOAT_BINARY64, 0);
VALUE(NDICE_FLOAT_BINARY32, 1);

VALUE(NDICE_MEASURE_ULPS, 0);
VALUE(NDICE_MEASURE_RELATIVE, 1);
VALUE(NDICE_MEASURE_ABSOLUTE, 2);

VALUE(NDICE_TALLY_CHECKED, 0);
VALUE(NDICE_TALLY_FAILED, 1);
VALUE(NDICE_TALLY_CORRECTLY_ROUNDED, 2);
VALUE(NDICE_TALLY_NAN, 3);
VALUE(NDICE_TALLY_INFINITE, 4);
VALUE(NDICE_TALLY_NEGATIVE, 5);
VALUE(NDICE_TALLY_FALSE_ZEROS, 6);
VALUE(NDICE_TALLY_RIGHT_UNDERFLOWS, 7);
VALUE(NDICE_TALLY_UNCHECKED_ZEROS, 8);

VALUE(NDICE_CAUSE_NONE, 0);
VALUE(NDICE_CAUSE_COUNTS_WRAP_32, 1);
VALUE(NDICE_CAUSE_COUNTS_WRAP_64, 2);
VALUE(NDICE_CAUSE_TOTAL_WRAPS_32, 3);
VALUE(NDICE_CAUSE_TOTAL_WRAPS_64, 4);
VALUE(NDICE_CAUSE_OVERFLOW, 5);
VALUE(NDICE_CAUSE_UNDERFLOW, 6);
VALUE(NDICE_CAUSE_NOISE, 7);
VALUE(NDICE_CAUSE_SINGLE_PRECISION, 8);

/* The name, the result, then the parameters. */
CALLBACK(ndice_progress_fn, bool, double, void *);
CALLBACK(ndice_render_fn, ndice_status, ndice_buffer *, ndice_row *, void *);
CALLBACK(ndice_sink_fn, bool, const char *, size_t, void *);

FUNCTION(ndice_version, const char *, void);
FUNCTION(ndice_status_text, const char *, ndice_status);
FUNCTION(ndice_ctx_new, ndice_ctx *, void);
FUNCTION(ndice_ctx_free, void, ndice_ctx *);
FUNCTION(ndice_ctx_error, const char *, const ndice_ctx *);
FUNCTION(ndice_ctx_error_offset, size_t, const ndice_ctx *);
FUNCTION(ndice_ctx_set_max_memory, void, ndice_ctx *, uint64_t);
FUNCTION(ndice_ctx_set_max_work, void, ndice_ctx *, uint64_t);
FUNCTION(ndice_ctx_set_method, ndice_status, ndice_ctx *, ndice_method);
FUNCTION(ndice_method_name, const char *, ndice_method);
FUNCTION(ndice_ctx_set_threads, ndice_status, ndice_ctx *, unsigned);
FUNCTION(ndice_ctx_set_check, void, ndice_ctx *, bool);
FUNCTION(ndice_ctx_set_progress, void, ndice_ctx *, ndice_progress_fn, void *);
FUNCTION(ndice_format_fraction, ndice_status, char **, const mpq_t);
FUNCTION(ndice_format_decimal, ndice_status, char **, const mpq_t, size_t, ndice_rounding);
FUNCTION(ndice_format_sci, ndice_status, char **, const mpq_t, size_t, ndice_rounding);
FUNCTION(ndice_format_double, ndice_status, char **, const mpq_t, ndice_rounding);
FUNCTION(ndice_format_float, ndice_status, char **, const mpq_t, ndice_rounding);
FUNCTION(ndice_format_hex, ndice_status, char **, const mpq_t, ndice_rounding);
FUNCTION(ndice_format_log, ndice_status, char **, const mpq_t, size_t, ndice_rounding);
FUNCTION(ndice_text_free, void, char *);
FUNCTION(ndice_round_double, ndice_status, double *, const mpq_t, ndice_rounding);
FUNCTION(ndice_round_float, ndice_status, float *, const mpq_t, ndice_rounding);
FUNCTION(ndice_number_parse, ndice_status, mpq_t, const char *, ndice_ctx *);
FUNCTION(ndice_count, ndice_status, mpz_t, uint64_t, uint64_t, int64_t, ndice_ctx *);
FUNCTION(ndice_probability, ndice_status, mpq_t, uint64_t, uint64_t, int64_t, ndice_ctx *);
FUNCTION(ndice_expr_parse, ndice_status, ndice_expr **, const char *, ndice_ctx *);
FUNCTION(ndice_expr_from_weights, ndice_status, ndice_expr **, uint64_t, const int64_t *, mpz_t *,
         size_t, ndice_ctx *);
FUNCTION(ndice_expr_add, ndice_status, ndice_expr **, const ndice_expr *, const ndice_expr *,
         ndice_ctx *);
FUNCTION(ndice_expr_subtract, ndice_status, ndice_expr **, const ndice_expr *, const ndice_expr *,
         ndice_ctx *);
FUNCTION(ndice_expr_sum, ndice_status, ndice_expr **, ndice_expr *const *, size_t, ndice_ctx *);
FUNCTION(ndice_format_expr, ndice_status, char **, const ndice_expr *);
FUNCTION(ndice_expr_free, void, ndice_expr *);
FUNCTION(ndice_expr_support, ndice_status, int64_t *, int64_t *, uint64_t *, const ndice_expr *,
         ndice_ctx *);
FUNCTION(ndice_dist_new, ndice_status, ndice_dist **, const ndice_expr *, ndice_ctx *);
FUNCTION(ndice_dist_free, void, ndice_dist *);
FUNCTION(ndice_dist_size, size_t, const ndice_dist *);
FUNCTION(ndice_dist_outcome, int64_t, const ndice_dist *, size_t);
FUNCTION(ndice_dist_has_remainder, bool, const ndice_dist *);
FUNCTION(ndice_dist_remainder, ndice_status, mpq_t, const ndice_dist *);
FUNCTION(ndice_dist_total, ndice_status, mpz_t, const ndice_dist *);
FUNCTION(ndice_dist_count, ndice_status, mpz_t, const ndice_dist *, int64_t);
FUNCTION(ndice_dist_probability, ndice_status, mpq_t, const ndice_dist *, int64_t);
FUNCTION(ndice_event_count, ndice_status, mpz_t, const ndice_expr *, int64_t, int64_t, ndice_ctx *);
FUNCTION(ndice_event_probability, ndice_status, mpq_t, const ndice_expr *, int64_t, int64_t,
         ndice_ctx *);
FUNCTION(ndice_column_name, const char *, ndice_column);
FUNCTION(ndice_query_new, ndice_query *, void);
FUNCTION(ndice_query_free, void, ndice_query *);
FUNCTION(ndice_query_set_quantity, ndice_status, ndice_query *, ndice_quantity);
FUNCTION(ndice_query_set_range, void, ndice_query *, int64_t, int64_t);
FUNCTION(ndice_query_set_modulus, ndice_status, ndice_query *, uint64_t);
FUNCTION(ndice_query_set_shard, ndice_status, ndice_query *, uint64_t, uint64_t);
FUNCTION(ndice_query_set_event, void, ndice_query *, int64_t, int64_t);
FUNCTION(ndice_query_set_columns, ndice_status, ndice_query *, const ndice_column *, size_t);
FUNCTION(ndice_query_set_digits, ndice_status, ndice_query *, size_t);
FUNCTION(ndice_query_set_rounding, ndice_status, ndice_query *, ndice_rounding);
FUNCTION(ndice_estimate_new, ndice_status, ndice_estimate **, const ndice_expr *,
         const ndice_query *, ndice_ctx *);
FUNCTION(ndice_estimate_free, void, ndice_estimate *);
FUNCTION(ndice_estimate_method, ndice_method, const ndice_estimate *);
FUNCTION(ndice_estimate_rows, double, const ndice_estimate *);
FUNCTION(ndice_estimate_output_bytes, double, const ndice_estimate *);
FUNCTION(ndice_estimate_memory_bytes, double, const ndice_estimate *);
FUNCTION(ndice_estimate_work_seconds, double, const ndice_estimate *);
FUNCTION(ndice_estimate_admit, ndice_status, const ndice_estimate *, ndice_ctx *);
FUNCTION(ndice_rows_new, ndice_status, ndice_rows **, const ndice_expr *, const ndice_query *,
         ndice_ctx *);
FUNCTION(ndice_rows_free, void, ndice_rows *);
FUNCTION(ndice_rows_next, ndice_status, ndice_row **, ndice_rows *);
FUNCTION(ndice_rows_peek, ndice_status, int64_t *, ndice_rows *);
FUNCTION(ndice_rows_seek, ndice_status, ndice_row **, ndice_rows *, int64_t);
FUNCTION(ndice_row_outcome, int64_t, const ndice_row *);
FUNCTION(ndice_row_is_remainder, bool, const ndice_row *);
FUNCTION(ndice_row_is_zero, bool, const ndice_row *);
FUNCTION(ndice_row_count, ndice_status, mpz_t, ndice_row *);
FUNCTION(ndice_row_total, ndice_status, mpz_t, ndice_row *);
FUNCTION(ndice_row_probability, ndice_status, mpq_t, ndice_row *);
FUNCTION(ndice_row_double, ndice_status, double *, ndice_row *);
FUNCTION(ndice_row_bounds, ndice_status, mpz_t, mpz_t, int64_t *, ndice_row *, size_t);
FUNCTION(ndice_row_text, ndice_status, const char **, ndice_row *, ndice_column);
FUNCTION(ndice_buffer_new, ndice_buffer *, void);
FUNCTION(ndice_buffer_free, void, ndice_buffer *);
FUNCTION(ndice_buffer_clear, void, ndice_buffer *);
FUNCTION(ndice_buffer_text, const char *, const ndice_buffer *);
FUNCTION(ndice_buffer_length, size_t, const ndice_buffer *);
FUNCTION(ndice_buffer_append, ndice_status, ndice_buffer *, const char *, size_t);
FUNCTION(ndice_buffer_append_integer, ndice_status, ndice_buffer *, int64_t);
FUNCTION(ndice_buffer_append_column, ndice_status, ndice_buffer *, ndice_row *, ndice_column);
FUNCTION(ndice_rows_write, ndice_status, ndice_rows *, ndice_render_fn, ndice_sink_fn, void *);
FUNCTION(ndice_statistic_name, const char *, ndice_statistic);
FUNCTION(ndice_stats_new, ndice_status, ndice_stats **, const ndice_expr *, ndice_ctx *);
FUNCTION(ndice_stats_free, void, ndice_stats *);
FUNCTION(ndice_stats_value, ndice_status, mpq_t, ndice_stats *, ndice_statistic);
FUNCTION(ndice_format_statistic, ndice_status, char **, ndice_stats *, ndice_statistic, size_t,
         ndice_rounding);
FUNCTION(ndice_stats_quantile, ndice_status, int64_t *, ndice_stats *, const mpq_t);
FUNCTION(ndice_stats_upper_quantile, ndice_status, int64_t *, ndice_stats *, const mpq_t);
FUNCTION(ndice_judge_new, ndice_judge *, void);
FUNCTION(ndice_judge_free, void, ndice_judge *);
FUNCTION(ndice_judge_set_meaning, ndice_status, ndice_judge *, ndice_meaning);
FUNCTION(ndice_judge_set_type, ndice_status, ndice_judge *, ndice_float_type);
FUNCTION(ndice_judge_allow, ndice_status, ndice_judge *, ndice_measure, const mpq_t);
FUNCTION(ndice_judge_allow_correctly_rounded, void, ndice_judge *);
FUNCTION(ndice_judge_set_printed, ndice_status, ndice_judge *, int64_t, size_t);
FUNCTION(ndice_judge_array, ndice_status, bool *, ndice_judge *, const ndice_expr *, ndice_quantity,
         const double *, size_t, ndice_ctx *);
FUNCTION(ndice_judge_double, ndice_status, bool *, ndice_judge *, ndice_row *, double);
FUNCTION(ndice_judge_decimal, ndice_status, bool *, ndice_judge *, ndice_row *, const mpq_t);
FUNCTION(ndice_judge_fraction, ndice_status, bool *, ndice_judge *, ndice_row *, const mpq_t);
FUNCTION(ndice_judge_tally, uint64_t, const ndice_judge *, ndice_tally);
FUNCTION(ndice_judge_last_error, double, const ndice_judge *, ndice_measure);
FUNCTION(ndice_judge_worst_error, double, const ndice_judge *, ndice_measure);
FUNCTION(ndice_judge_mean_error, double, const ndice_judge *, ndice_measure);
FUNCTION(ndice_judge_worst_outcome, int64_t, const ndice_judge *, ndice_measure);
FUNCTION(ndice_judge_worst_index, uint64_t, const ndice_judge *, ndice_measure);
FUNCTION(ndice_format_worst_error, ndice_status, char **, const ndice_judge *, ndice_measure);
FUNCTION(ndice_format_mean_error, ndice_status, char **, const ndice_judge *, ndice_measure);
FUNCTION(ndice_judge_cause, ndice_cause, const ndice_judge *);

FUNCTION(ndice_roll_new, ndice_status, ndice_roll **, const ndice_expr *, ndice_ctx *);
FUNCTION(ndice_roll_free, void, ndice_roll *);
FUNCTION(ndice_roll_is_endless, bool, const ndice_roll *);
FUNCTION(ndice_expr_width, size_t, const ndice_expr *);
FUNCTION(ndice_roll_width, size_t, const ndice_roll *);
FUNCTION(ndice_roll_joint_rows, ndice_status, ndice_rows **, ndice_roll *, const ndice_query *,
         ndice_ctx *);
FUNCTION(ndice_row_outcomes, const int64_t *, const ndice_row *, size_t *);
FUNCTION(ndice_roll_rows, ndice_status, ndice_rows **, ndice_roll *, const ndice_query *,
         ndice_ctx *);
FUNCTION(ndice_roll_stats, ndice_status, ndice_stats **, ndice_roll *, ndice_ctx *);
FUNCTION(ndice_roll_estimate, ndice_status, ndice_estimate **, ndice_roll *, const ndice_query *,
         ndice_ctx *);
FUNCTION(ndice_roll_support, ndice_status, int64_t *, int64_t *, uint64_t *, ndice_roll *,
         ndice_ctx *);
FUNCTION(ndice_roll_dist, ndice_status, const ndice_dist **, ndice_roll *, ndice_ctx *);
LIMIT(NDICE_MAX_ROLLS, 64);
VALUE(NDICE_FORMAT_TABLE, 0);
VALUE(NDICE_FORMAT_TSV, 1);
VALUE(NDICE_FORMAT_CSV, 2);
VALUE(NDICE_FORMAT_JSON, 3);
VALUE(NDICE_FORMAT_LIST, 4);
VALUE(NDICE_FORMAT_SVG, 5);
VALUE(NDICE_DOCUMENT_HEADER, 1);
VALUE(NDICE_DOCUMENT_SWEEP, 2);
VALUE(NDICE_DOCUMENT_SHORTEN, 4);
VALUE(NDICE_DOCUMENT_COLOUR, 8);
VALUE(NDICE_DOCUMENT_UNICODE, 16);
VALUE(NDICE_DOCUMENT_ESTIMATE, 32);
FUNCTION(ndice_format_note, ndice_status, char **, const ndice_expr *);
FUNCTION(ndice_expr_has_dice, bool, const ndice_expr *);
FUNCTION(ndice_document_new, ndice_status, ndice_document **, ndice_format, unsigned, size_t,
         ndice_sink_fn, void *, ndice_ctx *);
FUNCTION(ndice_document_free, void, ndice_document *);
FUNCTION(ndice_document_begin, ndice_status, ndice_document *, int64_t, ndice_roll *const *,
         const char *const *, size_t, const ndice_query *);
FUNCTION(ndice_document_name_bound, ndice_status, ndice_document *, bool, const mpz_t,
         const char *);
FUNCTION(ndice_document_add_rows, ndice_status, ndice_document *, const ndice_column *, size_t);
FUNCTION(ndice_document_add_statistic, ndice_status, ndice_document *, ndice_statistic);
FUNCTION(ndice_document_add_quantile, ndice_status, ndice_document *, const mpq_t, bool);
FUNCTION(ndice_document_finish, ndice_status, ndice_document *);

LIMIT(NDICE_MAX_FILE_BYTES, 1073741824);
VALUE(NDICE_ELEMENT_DOUBLE, 0);
VALUE(NDICE_ELEMENT_FLOAT, 1);
VALUE(NDICE_ELEMENT_INT64, 2);
VALUE(NDICE_REPORT_TEXT, 0);
VALUE(NDICE_REPORT_JSON, 1);
CALLBACK(ndice_source_fn, ptrdiff_t, void *, char *, size_t);
FUNCTION(ndice_verifier_new, ndice_verifier *, void);
FUNCTION(ndice_verifier_free, void, ndice_verifier *);
FUNCTION(ndice_verifier_set, ndice_status, ndice_verifier *, const char *, const char *,
         ndice_ctx *);
FUNCTION(ndice_verify_text, ndice_status, ndice_report **, const ndice_verifier *, ndice_roll *,
         const char *, size_t, ndice_ctx *);
FUNCTION(ndice_verify_stream, ndice_status, ndice_report **, const ndice_verifier *, ndice_roll *,
         ndice_source_fn, void *, ndice_ctx *);
FUNCTION(ndice_verify_cases, ndice_status, ndice_report **, const ndice_verifier *, const char *,
         ndice_source_fn, void *, ndice_ctx *);
FUNCTION(ndice_verify_arrays, ndice_status, ndice_report **, const ndice_verifier *, ndice_roll *,
         const void *, ndice_element, const void *, ndice_element, size_t, ndice_ctx *);
FUNCTION(ndice_verify_samples, ndice_status, ndice_report **, const ndice_verifier *, ndice_roll *,
         const int64_t *, const uint64_t *, size_t, ndice_ctx *);
FUNCTION(ndice_report_new_fault, ndice_status, ndice_report **, const ndice_verifier *,
         ndice_roll *, const char *, const char *, ndice_ctx *);
FUNCTION(ndice_report_set_sweep, void, ndice_report *, int64_t, int64_t, uint64_t, int64_t);
FUNCTION(ndice_report_passed, bool, const ndice_report *);
FUNCTION(ndice_format_report, ndice_status, char **, const ndice_report *, ndice_report_style);
FUNCTION(ndice_report_free, void, ndice_report *);
CALLBACK(ndice_visit_fn, ndice_status, size_t, ndice_row *, void *);
FUNCTION(ndice_expr_multiply, ndice_status, ndice_expr **, const ndice_expr *, const ndice_expr *,
         ndice_ctx *);
FUNCTION(ndice_expr_floor_divide, ndice_status, ndice_expr **, const ndice_expr *,
         const ndice_expr *, ndice_ctx *);
FUNCTION(ndice_expr_modulo, ndice_status, ndice_expr **, const ndice_expr *, const ndice_expr *,
         ndice_ctx *);
FUNCTION(ndice_expr_negate, ndice_status, ndice_expr **, const ndice_expr *, ndice_ctx *);
FUNCTION(ndice_expr_copies, ndice_status, ndice_expr **, uint64_t, const ndice_expr *, ndice_ctx *);
FUNCTION(ndice_expr_dice, ndice_status, ndice_expr **, uint64_t, uint64_t, ndice_ctx *);
FUNCTION(ndice_expr_die, ndice_status, ndice_expr **, const int64_t *, mpq_t *, size_t,
         ndice_ctx *);
FUNCTION(ndice_expr_binom, ndice_status, ndice_expr **, uint64_t, mpq_srcptr, ndice_ctx *);
FUNCTION(ndice_expr_nbinom, ndice_status, ndice_expr **, uint64_t, mpq_srcptr, ndice_ctx *);
FUNCTION(ndice_expr_hypergeom, ndice_status, ndice_expr **, uint64_t, uint64_t, uint64_t,
         ndice_ctx *);
FUNCTION(ndice_expr_poisson_binom, ndice_status, ndice_expr **, mpq_t *, size_t, ndice_ctx *);
FUNCTION(ndice_row_log, ndice_status, double *, ndice_row *);
FUNCTION(ndice_stats_double, ndice_status, double *, ndice_stats *, ndice_statistic,
         ndice_rounding);
FUNCTION(ndice_roll_visit, ndice_status, ndice_roll *, const ndice_query *, const int64_t *, size_t,
         ndice_visit_fn, void *, ndice_ctx *);
FUNCTION(ndice_roll_rounded_quantiles, ndice_status, int64_t *, ndice_roll *, const double *,
         size_t, bool, ndice_ctx *);
/* NOLINTEND(bugprone-macro-parentheses,misc-redundant-expression) */
