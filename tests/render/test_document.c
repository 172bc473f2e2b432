/* Documents through the public calls: what the command cannot ask of them. */
#include <string.h>

#include "base/buffer.h"
#include "support/harness.h"

static const ndice_column COUNT = NDICE_COLUMN_COUNT;

static ndice_buffer written;
static ndice_expr *expr;
static ndice_roll *rolls[2];
static ndice_document *document;

static bool keep(const char *text, size_t length, void *data)
{
    nd_buffer_add(data, text, length);
    return true;
}

static bool stop(const char *text, size_t length, void *data)
{
    (void)text, (void)length, (void)data;
    return false;
}

/* A document with one section, of one or two d2. */
static void begin(ndice_format format, unsigned flags, ndice_sink_fn sink, const char *name,
                  size_t count)
{
    ck_assert_int_eq(ndice_expr_parse(&expr, "d2", NULL), NDICE_OK);
    ck_assert_int_eq(ndice_roll_new(&rolls[0], expr, NULL), NDICE_OK);
    rolls[1] = rolls[0];
    ck_assert_int_eq(ndice_document_new(&document, format, flags, 0, sink, &written, NULL),
                     NDICE_OK);
    ck_assert_int_eq(ndice_document_add_rows(document, &COUNT, 1), NDICE_ERROR_INPUT);
    ck_assert_int_eq(
        ndice_document_begin(document, 7, rolls, (const char *[]){name, name}, count, NULL),
        NDICE_OK);
}

static void end(void)
{
    ndice_document_free(document);
    ndice_roll_free(rolls[0]);
    ndice_expr_free(expr);
    nd_buffer_release(&written);
}

START_TEST(a_name_stays_text)
{
    static const struct {
        ndice_format format;
        const char *name;
    } cases[] = {
        {NDICE_FORMAT_TSV, "\tcount(a?? <b>&<=? c)\t"},
        {NDICE_FORMAT_CSV, ",\"count(a?? <b>&<=? c)\","},
        {NDICE_FORMAT_JSON, "\"vs\": [\"a?? <b>&<=? c\"]"},
        {NDICE_FORMAT_SVG, ">a?? &lt;b&gt;&amp;&lt;=? c<"},
        {NDICE_FORMAT_TABLE, "\nvs a?? <b>&<=? c\n"},
    };
    begin(cases[_i].format, NDICE_DOCUMENT_HEADER, keep, " a\"\\\033\t<b>&≤\xFF # note\nc\n", 2);
    ck_assert_int_eq(ndice_document_add_rows(document, &COUNT, 1), NDICE_OK);
    ck_assert_int_eq(ndice_document_finish(document), NDICE_OK);
    ck_assert_msg(strstr(written.text, cases[_i].name), "%s", written.text);
    end();
}
END_TEST

START_TEST(a_sink_can_stop_every_format)
{
    begin((ndice_format)_i, 0, stop, "d2", 1);
    ndice_status status = ndice_document_add_rows(document, &COUNT, 1);
    if (status == NDICE_OK)
        status = ndice_document_finish(document);
    ck_assert_int_eq(status, NDICE_ERROR_CANCELLED);
    end();
}
END_TEST

START_TEST(misuse_is_refused_and_adds_nothing)
{
    const char *const names[] = {"a", "b"};
    const ndice_column others[] = {NDICE_COLUMN_TOTAL, (ndice_column)99};
    begin(NDICE_FORMAT_TSV, NDICE_DOCUMENT_SWEEP, keep, "d2", 1);
    ck_assert_int_eq(ndice_document_finish(document), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_add_rows(document, others, 0), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_add_rows(document, others, 2), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_add_rows(document, &COUNT, 1), NDICE_OK);
    ck_assert_int_eq(ndice_document_add_statistic(document, NDICE_STATISTIC_MEAN),
                     NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_begin(document, 8, rolls, names, 2, NULL), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_begin(document, 8, rolls, names, 1, NULL), NDICE_OK);
    ck_assert_int_eq(ndice_document_add_rows(document, others, 1), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_finish(document), NDICE_OK);
    ck_assert_int_eq(ndice_document_add_rows(document, &COUNT, 1), NDICE_ERROR_INPUT);
    ck_assert_int_eq(ndice_document_finish(document), NDICE_ERROR_INPUT);
    ck_assert_str_eq(written.text, "7\t1\t1\n7\t2\t1\n");
    end();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_name_stays_text, 0, 5);
    tcase_add_loop_test(tests, a_sink_can_stop_every_format, 0, NDICE_FORMAT_SVG + 1);
    tcase_add_test(tests, misuse_is_refused_and_adds_nothing);
}
