/* Reads the argument of each kind of option. */
#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sweep.h"

static exit_code reject(argument given, const char *wanted)
{
    return fail(EXIT_BAD_INPUT, "--%s takes %s, not %s", given.option, wanted,
                quote(given.text).text);
}

exit_code read_choice(size_t *index, argument given, name_fn name)
{
    char choices[256] = "one of";
    for (size_t i = 0; name(i); i++) {
        if (*name(i) == '\0')
            continue;
        if (strcmp(name(i), given.text) == 0) {
            *index = i;
            return EXIT_DONE;
        }
        const size_t used = strlen(choices);
        (void)snprintf(choices + used, sizeof choices - used, "%s%s", i > 0 ? "|" : " ", name(i));
    }
    return reject(given, choices);
}

/* The halves of a fraction are only how csv writes it. */
static const char *shown_column_name(size_t column)
{
    if (column == NDICE_COLUMN_NUMERATOR || column == NDICE_COLUMN_DENOMINATOR)
        return "";
    return ndice_column_name((ndice_column)column);
}

static exit_code add_choice(choice_list *list, argument given, name_fn name)
{
    size_t index = 0;
    const exit_code code = read_choice(&index, given, name);
    if (code != EXIT_DONE)
        return code;
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == index)
            return fail(EXIT_BAD_INPUT, "--%s names %s twice", given.option, given.text);
    list->at[list->count++] = index;
    return EXIT_DONE;
}

exit_code read_choices(choice_list *list, argument given, name_fn name)
{
    list->count = 0;
    char *names = strdup(given.text);
    if (!names)
        return report_status(NDICE_ERROR_MEMORY, NULL);
    exit_code code = EXIT_DONE;
    for (char *rest = names; rest && code == EXIT_DONE;)
        code = add_choice(list, (argument){given.option, strsep(&rest, ",")}, name);
    free(names);
    return code;
}

exit_code read_columns(column_list *columns, argument given)
{
    choice_list list;
    const exit_code code = read_choices(&list, given, shown_column_name);
    columns->count = list.count;
    for (size_t i = 0; i < list.count; i++)
        columns->at[i] = (ndice_column)list.at[i];
    return code;
}

int64_t clamp_outcome(const mpz_t value)
{
    const int64_t limit = NDICE_MAX_OUTCOME + 1;
    return mpz_cmpabs_ui(value, (uint64_t)limit) > 0 ? mpz_sgn(value) * limit : mpz_get_si(value);
}

static exit_code reject_length(argument given)
{
    return fail(EXIT_PAST_LIMIT, "--%s: %s has too many digits", given.option,
                quote(given.text).text);
}

exit_code read_bound(bound *out, argument given)
{
    mpq_t number;
    mpq_init(number);
    const bool has_plus = given.text[0] == '+' && given.text[1] != '-';
    const ndice_status status = ndice_number_parse(number, given.text + has_plus, NULL);
    exit_code code = EXIT_DONE;
    if (status == NDICE_ERROR_LIMIT) {
        code = reject_length(given);
    } else if (status != NDICE_OK || mpz_cmp_ui(mpq_denref(number), 1) != 0) {
        code = reject(given, "an integer");
    } else {
        out->value = clamp_outcome(mpq_numref(number));
        ndice_text_free(out->digits);
        out->digits = NULL;
        code = report_status(ndice_format_fraction(&out->digits, number), NULL);
    }
    mpq_clear(number);
    return code;
}

exit_code read_swept_bound(bound *out, argument given)
{
    ndice_text_free(out->digits);
    *out = (bound){.option = given.option, .formula = mentions_n(given.text) ? given.text : NULL};
    return out->formula ? EXIT_DONE : read_bound(out, given);
}

exit_code evaluate_bound(bound *out, argument given)
{
    mpq_t number;
    mpq_init(number);
    const bool is_number =
        ndice_number_parse(number, given.text + (*given.text == '+'), NULL) != NDICE_ERROR_INPUT;
    mpq_clear(number);
    if (is_number)
        return read_bound(out, given);
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    int64_t value = 0;
    uint64_t count = 0;
    exit_code code = report_status(ndice_expr_parse(&expr, given.text, ctx), ctx);
    if (code == EXIT_DONE && ndice_expr_has_dice(expr))
        code = fail(EXIT_BAD_INPUT, "a bound cannot hold dice");
    if (code == EXIT_DONE && ndice_expr_width(expr) > 1)
        code = fail(EXIT_BAD_INPUT, "a bound is one number");
    if (code == EXIT_DONE)
        code = report_status(ndice_expr_support(&value, &(int64_t){0}, &count, expr, ctx), ctx);
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    if (code != EXIT_DONE)
        return fail(code, "that is in --%s %s", given.option, quote(given.text).text);
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%lld", (long long)value);
    return read_bound(out, (argument){given.option, digits});
}

exit_code read_sweep(const char **list, argument given)
{
    *list = given.text;
    if (sweep_measure(given.text).length > 0)
        return EXIT_DONE;
    return reject(given, "A..B with A at most B, such as 1..50, or a list, such as 10,100,1000");
}

exit_code read_digits(size_t *digits, argument given)
{
    bound number = {0};
    const exit_code code = read_bound(&number, given);
    ndice_text_free(number.digits);
    if (code != EXIT_DONE)
        return code;
    if (number.value < 0)
        return reject(given, "0 or more");
    if (number.value > NDICE_MAX_DIGITS)
        return fail(EXIT_PAST_LIMIT, "--%s %s is past the limit of %d", given.option,
                    quote(given.text).text, NDICE_MAX_DIGITS);
    *digits = (size_t)number.value;
    return EXIT_DONE;
}

/* Digits alone, up to the given byte. 0 for anything else, or for a number past 64 bits. */
static uint64_t count_before(const char *text, char end)
{
    char *rest = NULL;
    errno = 0;
    const uint64_t count = strtoul(text, &rest, 10);
    return isdigit((unsigned char)*text) && *rest == end && errno == 0 ? count : 0;
}

exit_code read_modulus(uint64_t *modulus, argument given)
{
    bound number = {0};
    const exit_code code = evaluate_bound(&number, given);
    *modulus = number.digits ? count_before(number.digits, '\0') : 0;
    ndice_text_free(number.digits);
    if (code != EXIT_DONE || (*modulus >= 2 && *modulus <= INT64_MAX))
        return code;
    return reject(given, "a whole number from 2 to 9223372036854775807");
}

exit_code read_threads(unsigned *threads, argument given)
{
    const uint64_t count = count_before(given.text, '\0');
    if (count < 1 || count > NDICE_MAX_THREADS)
        return fail(EXIT_BAD_INPUT, "--%s takes a number from 1 to %d, not %s", given.option,
                    NDICE_MAX_THREADS, quote(given.text).text);
    *threads = (unsigned)count;
    return EXIT_DONE;
}

exit_code read_shard(shard *piece, argument given)
{
    piece->index = count_before(given.text, '/');
    piece->count = piece->index > 0 ? count_before(strchr(given.text, '/') + 1, '\0') : 0;
    if (piece->index < 1 || piece->index > piece->count)
        return reject(given, "I/N with I from 1 to N, such as 2/8");
    return EXIT_DONE;
}

/* As in GNU tools, M and MiB are 1024^2, and MB is 1000^2. 0 for an unknown unit. */
static double unit_bytes(const char *unit)
{
    static const char prefixes[] = "KMGTP";
    if (*unit == '\0' || strcasecmp(unit, "B") == 0)
        return 1;
    const bool is_decimal = strcasecmp(unit + 1, "B") == 0;
    if (!is_decimal && unit[1] != '\0' && strcasecmp(unit + 1, "iB") != 0)
        return 0;
    double bytes = 1;
    for (const char *prefix = prefixes; *prefix; prefix++) {
        bytes *= is_decimal ? 1000 : 1024;
        if (strncasecmp(unit, prefix, 1) == 0)
            return bytes;
    }
    return 0;
}

exit_code read_size(uint64_t *bytes, argument given)
{
    char *unit = NULL;
    const double count = strtod(given.text, &unit);
    const bool is_plain = unit == given.text + strspn(given.text, "0123456789.");
    const double size = is_plain ? count * unit_bytes(unit + (*unit == ' ')) : 0;
    if (!(size >= 1))
        return reject(given, "a size such as 500M or 2GiB");
    *bytes = size < 0x1p64 ? (uint64_t)size : UINT64_MAX;
    return EXIT_DONE;
}

exit_code read_seconds(double *seconds, argument given)
{
    char *unit = NULL;
    *seconds = strtod(given.text, &unit);
    const bool is_in_seconds = *unit == '\0' || strcmp(unit, "s") == 0;
    return *seconds > 0 && is_in_seconds ? EXIT_DONE : reject(given, "a number of seconds above 0");
}

exit_code read_tolerance(const char **text, argument given)
{
    mpq_t number;
    mpq_init(number);
    const bool is_valid =
        ndice_number_parse(number, given.text, NULL) == NDICE_OK && mpq_sgn(number) >= 0;
    mpq_clear(number);
    *text = given.text;
    return is_valid ? EXIT_DONE : reject(given, "a number that is 0 or more");
}

exit_code read_chance(const char **text, argument given)
{
    mpq_t number;
    mpq_init(number);
    const ndice_status status = ndice_number_parse(number, given.text, NULL);
    const bool is_valid =
        status == NDICE_OK && mpq_sgn(number) >= 0 && mpq_cmp_ui(number, 1, 1) <= 0;
    mpq_clear(number);
    *text = given.text;
    if (status == NDICE_ERROR_LIMIT)
        return reject_length(given);
    return is_valid ? EXIT_DONE : reject(given, "a number from 0 to 1");
}
