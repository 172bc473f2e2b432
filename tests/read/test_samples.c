/* Rolled outcomes and histograms, each with the counts that a person reads in the file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"
#include "verify/samples/histogram.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define ROLLS "2:1 3:3 4:1"

typedef struct {
    const char *file, *expected, *column; /* `expected` may be part of a refusal */
} example;

static const example samples[] = {
    {"3\n2\n3\n4\n3\n", ROLLS, NULL},
    {"\xEF\xBB\xBFroll\r\n3\r\n2\r\n# seed 7\r\n3\r\n4\r\n3", ROLLS, NULL},
    {"3 2 3\n4 3\n", ROLLS, NULL},
    {"3,2,3,4,3", ROLLS, NULL},
    {"rolls: 3, 2, 3, 4, 3\n", ROLLS, NULL},
    {"5 rolls of 2d2\n3\n2\n3\n4\n3\nmean = 3.0\n", ROLLS, NULL},
    {"3.000e+00\n2.000e+00\n3.0\n4.\n3\n", ROLLS, NULL},
    {"[3, 2, 3, 4, 3]", ROLLS, NULL},
    {"array([3, 2, 3,\n 4, 3], shape=(5,), dtype=int8)", ROLLS, NULL},
    {"Int32Array(5) [\n 3, 2, 3,\n 4, 3\n]\n", ROLLS, NULL},
    {"[1] 3 2 3\n[4] 4 3\n", ROLLS, NULL},
    {"5-element Vector{Int64}:\n 3\n 2\n 3\n 4\n 3\n", ROLLS, NULL},
    {"r =\n\n Columns 1 through 3:\n\n 3 2 3\n\n Columns 4 and 5:\n\n 4 3\n", ROLLS, NULL},
    {"{\"n\": 5, \"dice\": [2, 2], \"rolls\": [3, 2, 3, 4, 3]}", ROLLS, NULL},
    {"{\"i\":0,\"roll\":3}\n{\"i\":1,\"roll\":4}\n", "3:1 4:1", NULL},
    {",0\n0,3\n1,2\n2,3\n3,4\n4,3\n", ROLLS, NULL},
    {"\"\",\"x\"\n\"1\",3\n\"2\",2\n\"3\",3\n\"4\",4\n\"5\",3\n", ROLLS, NULL},
    {"0    3\n1    2\n2    3\n3    4\n4    3\ndtype: int64\n", ROLLS, NULL},
    {"Roll 1: 3\nRoll 2: 2\nRoll 3: 3\nRoll 4: 4\nRoll 5: 3\n", ROLLS, NULL},
    {"You rolled 3\nYou rolled 4\n", "3:1 4:1", NULL},
    {"a,b,total\n1,2,3\n2,2,4\n", "3:1 4:1", NULL},
    {"who,a,b\nann,1,3\n\"b,\nob\",2,4\n", "3:1 4:1", "b"},
    {"-9000000000 9000000000 7 -9000000000", "-9000000000:2 7:1 9000000000:1", NULL},
    {"3\n2.5\n", "line 2: '2.5' is not a whole number", NULL},
    {"3\nnan\n", "line 2: 'nan' is not a whole number", NULL},
    {"[3, 2, ..., 3]", "elided", NULL},
    {"3\noops\n4\n", "line 2: the data from line 1 break off", NULL},
    {"9 critical hit\n3 hit\n3 weak hit\n", "3:2 9:1", NULL},
    {"who,roll\na,3\nb,2\n#c,7\n", "line 4: this could be a", NULL},
    {"Total: 2\nTotal: 3\n", "2:1 3:1", NULL},
    {"[[1]]\n[1] 2\n\n[[2]]\n[1] 3\n", "2:1 3:1", NULL},
    {"label,roll\nhit,NA\nhit,2\n", "line 2: 'NA'", NULL},
    {"label,roll\nhit,\nhit,2\nhit,3\n", "line 2: a cell is empty", NULL},
    {"{\"roll\":2}\n{\"roll\":\"error\"}\n", "line 2: 'error'", NULL},
    {"[\"error\",2,3]", "line 1: 'error'", NULL},
    {"[2,3,4]\nmore: 9 9 9 9\n", "line 2: ", NULL},
    {"who,roll\nx,3\ny,\nz,2\n", "line 3: ", NULL},
    {"who,roll\na,3\nb,2\nc,oops\n", "line 4: 'oops'", NULL},
    {"who,roll\na,3\nb,2\n#1,7\n", "line 4: this could be a comment or a row", NULL},
    {"[3, 2, 3] 7\n", "outside the brackets", NULL},
    {"[3, 2, 3", "never closed", NULL},
    {"a,b\n1,3\n2,4\n", "--column", NULL},
    {"sum,count\n2,1\n3,3\n", "--as histogram", NULL},
    {"{2: 1, 3: 3}", "--as histogram", NULL},
    {"face,n\n2,500\n3,3\n", "--as histogram", NULL},
    {"[{\"roll\":2,\"count\":500},{\"roll\":3,\"count\":3}]", "--as histogram", NULL},
    {"{\"count\": 5, \"rolls\": [3, 2, 3, 4, 3]}", ROLLS, NULL},
    /* No roll is lost. */
    {"{\"roll\":2}\n{}\n{\"roll\":3}\n", "line 2: a record here has no sample", NULL},
    {"[{\"crit\":9},\n{\"roll\":3}]", "line 1: a record here has no sample", "roll"},
    {"{\"roll\":2}\n{\"roll\":{\"error\":9}}\n", "line 2: a record here has no sample", "roll"},
    {"[(0, 3),\n(1,),\n(2, 4)]", "line 2: a record here has no sample", "2"},
    {"[{\"roll\":3},\nnull,{\"roll\":4}]", "line 2: a record here has no sample", "roll"},
    {"[{\"roll\":3},\nnull,{\"roll\":4}]", "line 2: a record here has no sample", NULL},
    {"[{\"roll\":3},\n\"error\"]", "line 2: a record here has no sample", NULL},
    {"{\"roll\":3}\nnull\n{\"roll\":4}\n", "line 2: a record here has no sample", NULL},
    {"[[0, 3],\n[],\n[2, 4], [3, 4]]", "line 2: a record here has no sample", "2"},
    {"[{roll: 3},\n... 900 more items]", "line 2: values are elided", "roll"},
    {"[[0 3]\n...\n[8 4]\n[9 4]]", "line 2: values are elided", "2"},
    {"{\"seed\":42}\n{\"roll\":3}\n{\"roll\":4}\n", "3:1 4:1", NULL},
    {"{\"count\":2,\"total\":3}\n{\"count\":2,\"total\":4}\n", "3:1 4:1", NULL},
    {"{\"batch\":0,\"rolls\":[3,2,3]}\n{\"batch\":1,\"rolls\":[4,3]}\n", ROLLS, NULL},
    {"INFO {\"roll\": 3}\nWARN {\"roll\": 4}\n", "3:1 4:1", NULL},
    {"2026-01-01T12:00:01Z [3, 2, 3]\n2026-01-01T12:00:02Z [4, 3]\n", ROLLS, NULL},
    {"{\"fair\": [{\"roll\": 3}], \"loaded\": [{\"roll\": 4}]}", "a second list", NULL},
    {"2,3,,4\n", "line 1: a cell is empty", NULL},
    {"[2,3,,4]", "line 1: a cell is empty", NULL},
    {"3,2,3,\n4,3,,\n", ROLLS, NULL},
    {"8,506\n4,067\n412\n", "line 2: a comma groups thousands", NULL},
    /* No other number is taken for a roll. */
    {"low = [2, 2]\nhigh = [4, 4]\n", "line 2: a second list", NULL},
    {"fair die\n[2, 3]\nloaded die\n[4, 4]\n", "4:2", "loaded die"},
    {"{\"a\": {\"rolls\": [2]}, \"b\": {\"rolls\": [4]}}", "a second list", NULL},
    {"{\"a\": {\"rolls\": [2]}, \"b\": {\"n\": 1, \"rolls\": [4]}}", "4:1", "b"},
    {"Trial 1: [3, 2, 3]\nTrial 2: [4, 3]\n", ROLLS, NULL},
    {"Rolls (seed 7)\n[3, 2, 3, 4, 3]\n", ROLLS, NULL},
    {"[array([3, 2, 3], dtype=int32), array([4, 3], dtype=int32)]", ROLLS, NULL},
    {"[np.uint8(3), np.uint8(4)]", "3:1 4:1", NULL},
    {"[(0, 3), (1, 2), (2, 3), (3, 4), (4, 3)]", "the first column counts the rows", NULL},
    {"[(0, 3), (1, 2), (2, 3), (3, 4), (4, 3)]", ROLLS, "2"},
    {"[3, 2, 3, 4, 3]", "needs rows in brackets", "1"},
    {"1 2 3\n1 1 2\n2 1 3\n2 2 4\n", "the sum of the others", NULL},
    {"{\"dice\": [3, 2, 3], \"sum\": 8}", "name their member", NULL},
    {"[{\"rolls\":[1,2],\"hurt\":3},{\"rolls\":[2,2],\"hurt\":4}]", "name their member", NULL},
    {"[1] \"rolled 3\"\n[1] \"rolled 4\"\n", "3:1 4:1", NULL},
    {"rolled 3\nrolled 4\nDone in 12 ms\n", "3:1 4:1", NULL},
    {"trial,roll\n1,3\n2,4\nTotal,7\n", "3:1 4:1", NULL},
};

static const example histograms[] = {
    {"1 3 1", ROLLS, NULL},
    {"[0, 0, 1, 3, 1]", ROLLS, NULL},
    {"Counter({3: 3, 2: 1, 4: 1})", ROLLS, NULL},
    {"      1 2\n      3 3\n      1 4\n", ROLLS, NULL},
    {"x\n2 3 4 \n1 3 1 \n", ROLLS, NULL},
    {"roll\n3    3\n2    1\n4    1\nName: count, dtype: int64\n", ROLLS, NULL},
    {"(array([2, 3, 4]), array([1, 3, 1]))", ROLLS, NULL},
    {"4,1000\n2,0\n9,1\n", "4:1000 9:1", NULL},
    {"2 0.25\n3 0.75\n", "line 1: a histogram holds how often", NULL},
    {"1 3 1 7", "does not fit", NULL},
    {"[0 0 1 3]", "2:1 3:3", NULL},
    {"[0 0 1 3 1 0 0]", ROLLS, NULL},
    {"[0 0 5]", "could start at 0 or at the lowest", NULL},
    {"1000100 2\n 999900 3\n", "2:1000100 3:999900", NULL},
    {"  25 2\n  50 3\n  25 4\n", "either column", NULL},
    {"      2 25\n      3 50\n      4 25\n", "either column", NULL},
    {"9 2\n2 3\n3 3\n", "2:3 3:3 9:2", NULL},
    {"2: 5\n3+: 9\n", "line 2: this is a range", NULL},
    {"1 25\n2 50\n3 25\ndtype: int64\n", "a row index or the outcomes", NULL},
    {"     25 2\n     50 3\n     25 4\n     90 error\n", "line 4: ", NULL},
};

typedef struct {
    const char *at, *end;
} source;

/* In pieces of random sizes, as a pipe gives them. */
static ptrdiff_t read_piece(void *data, char *bytes, size_t size)
{
    source *from = data;
    const int64_t most =
        from->end - from->at < (int64_t)size ? from->end - from->at : (int64_t)size;
    const int64_t count = most ? random_between(1, most) : 0;
    memcpy(bytes, from->at, (size_t)count);
    from->at += count;
    return count;
}

static void check(const example *e, size_t length, bool is_histogram)
{
    const nd_read_hints hints = {
        .column = e->column, .lowest = 2, .highest = 4, .outcome_count = 3};
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_ctx_set_max_memory(ctx, 8 << 20);
    nd_histogram got;
    const ndice_status status =
        is_histogram
            ? nd_read_histogram(&got, e->file, length, &hints, ctx)
            : nd_read_samples(&got, read_piece, &(source){e->file, e->file + length}, &hints, ctx);
    char text[256] = "";
    for (size_t i = 0; status == NDICE_OK && i < got.count && i < 5; i++)
        (void)sprintf(text + strlen(text), "%s%lld:%llu", i ? " " : "",
                      (long long)got.rows[i].outcome, (unsigned long long)got.rows[i].count);
    ck_assert_msg(status == NDICE_OK ? !strcmp(text, e->expected)
                                     : strstr(ndice_ctx_error(ctx), e->expected) != NULL,
                  "%.200s\ngave %s%s", e->file, text, ndice_ctx_error(ctx));
    nd_histogram_release(&got);
    ndice_ctx_free(ctx);
}

START_TEST(reads_samples)
{
    check(samples + _i, strlen(samples[_i].file), false);
}
END_TEST

START_TEST(reads_histograms)
{
    check(histograms + _i, strlen(histograms[_i].file), true);
}
END_TEST

/* Six outcomes are enough for a list to look like something else. */
START_TEST(a_list_of_counts_is_no_list_of_outcomes)
{
    static const char wide[] = "1 3 6\n2 9 1\n", bars[] = "1 ###\n2 #\n3 #\n4 #\n5 #\n6 ##\n";
    const nd_read_hints d6 = {.lowest = 1, .highest = 6, .outcome_count = 6};
    nd_histogram got;
    ASSERT_OK(nd_read_histogram(&got, wide, strlen(wide), &d6, NULL));
    ck_assert(got.total == 12 && got.rows[1].outcome == 3 && got.rows[1].count == 9);
    nd_histogram_release(&got);
    ck_assert_int_eq(nd_read_histogram(&got, bars, strlen(bars), &d6, NULL), NDICE_ERROR_INPUT);
    nd_histogram_release(&got);
}
END_TEST

START_TEST(reads_npy_samples)
{
    static const char file[] = "\x93NUMPY\x01\0\x37\0"
                               "{'descr': '|u1', 'fortran_order': False, 'shape': (5,)}\3\2\3\4\3";
    check(&(example){file, ROLLS, NULL}, sizeof file - 1, false);
    check(&(example){file, "does not match its shape", NULL}, sizeof file - 2, false);
}
END_TEST

/* Many windows long: an opening, what stands before and after each sample, and an ending. */
static const char *const streams[][4] = {{"", "", "\r\n", ""},
                                         {"", "", " ", ""},
                                         {"", "", ",", "\n"},
                                         {"[", "", ", ", "]"},
                                         {"who,roll\n", "\"\xC3\xA9,\n7\",", "\n", ""}};

START_TEST(loses_nothing_between_windows)
{
    char *file = NULL, expected[64];
    size_t size = 0;
    int counts[3] = {0};
    FILE *out = open_memstream(&file, &size);
    fputs(streams[_i][0], out);
    for (int i = 0; i < 200000; i++) {
        const int64_t roll = random_between(0, 2);
        counts[roll]++;
        fprintf(out, "%s%d%s", streams[_i][1], 99 + (int)roll, streams[_i][2]);
    }
    fputs(streams[_i][3], out);
    ck_assert_int_eq(fclose(out), 0);
    (void)sprintf(expected, "99:%d 100:%d 101:%d", counts[0], counts[1], counts[2]);
    check(&(example){file, expected, NULL}, size, false);
    /* The same file, read whole, is past the limit on memory. */
    check(&(example){file, "of memory", NULL}, size, true);
    free(file);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_samples, 0, COUNT(samples));
    tcase_add_loop_test(tests, reads_histograms, 0, COUNT(histograms));
    tcase_add_test(tests, a_list_of_counts_is_no_list_of_outcomes);
    tcase_add_test(tests, reads_npy_samples);
    tcase_add_loop_test(tests, loses_nothing_between_windows, 0, COUNT(streams));
}
