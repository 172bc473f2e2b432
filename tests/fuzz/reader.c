/* Any file is refused with a clean message, or gives numbers in order of outcome. */
#include "fuzz/target.h"
#include "verify/samples/histogram.h"

/* Longer ones can have exponents that are slow to write out. */
static bool is_quick_to_parse(const char *text)
{
    const char *exponent = strpbrk(text, strchr(text, 'x') || strchr(text, 'X') ? "pP" : "eE");
    return !exponent || strlen(exponent) < 6;
}

static void check_value(const nd_read_value *value)
{
    if (value->form == ND_VALUE_BINARY || !value->text || !is_quick_to_parse(value->text))
        return;
    mpq_t number;
    mpq_init(number);
    REQUIRE(ndice_number_parse(number, value->text, NULL) == NDICE_OK);
    mpq_clear(number);
}

static void try_values(const char *bytes, size_t size, const nd_read_hints *hints)
{
    nd_reading values;
    ndice_ctx *ctx = ndice_ctx_new();
    if (nd_read_values(&values, bytes, size, hints, ctx) == NDICE_OK) {
        REQUIRE(is_printable(values.shape));
        for (size_t i = 0; i < values.count; i++) {
            check_value(&values.values[i]);
            if (values.has_outcomes && i > 0 && !(values.has_remainder && i + 1 == values.count))
                REQUIRE(values.values[i - 1].outcome < values.values[i].outcome);
        }
    } else {
        REQUIRE(ndice_ctx_error(ctx)[0] != '\0' && is_printable(ndice_ctx_error(ctx)));
    }
    nd_reading_release(&values);
    ndice_ctx_free(ctx);
}

static void try_cases(const char *bytes, size_t size)
{
    nd_case_table table;
    ndice_ctx *ctx = ndice_ctx_new();
    if (nd_read_cases(&table, bytes, size, &(nd_read_hints){0}, ctx) == NDICE_OK) {
        for (size_t i = 0; i < table.row_count * table.column_count; i++)
            check_value(&table.cells[i]);
    } else {
        REQUIRE(ndice_ctx_error(ctx)[0] != '\0' && is_printable(ndice_ctx_error(ctx)));
    }
    nd_case_table_release(&table);
    ndice_ctx_free(ctx);
}

static ptrdiff_t read_from(void *file, char *bytes, size_t size)
{
    return (ptrdiff_t)fread(bytes, 1, size, file);
}

static void try_samples(char *bytes, size_t size, const nd_read_hints *hints)
{
    FILE *file = fmemopen(bytes, size, "r");
    REQUIRE(file);
    for (int is_histogram = 0; is_histogram < 2; is_histogram++) {
        nd_histogram counts;
        const ndice_status status = is_histogram
                                        ? nd_read_histogram(&counts, bytes, size, hints, NULL)
                                        : nd_read_samples(&counts, read_from, file, hints, NULL);
        for (size_t i = 1; status == NDICE_OK && i < counts.count; i++)
            REQUIRE(counts.rows[i - 1].outcome < counts.rows[i].outcome);
        nd_histogram_release(&counts);
    }
    REQUIRE(fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const nd_read_hints hints[] = {
        {.lowest = 3, .highest = 18, .outcome_count = 16},
        {.lowest = 0, .highest = 2, .outcome_count = 3, .expects_counts = true},
        {.lowest = -1,
         .highest = INT64_MAX,
         .outcome_count = UINT64_MAX,
         .partial = true,
         .column = "2"},
        {.lowest = 2, .highest = 4, .outcome_count = 3, .column = "p"},
        {.lowest = 2, .highest = 4, .outcome_count = 3, .argument = "1", .table = 2},
    };
    char *bytes = terminated(data, size);
    for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
        try_values(bytes, size, &hints[i]);
    try_cases(bytes, size);
    try_samples(bytes, size, &hints[size % 4]);
    free(bytes);
    return 0;
}
