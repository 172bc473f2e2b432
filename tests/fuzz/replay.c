/* Runs a fuzz target on each file of its corpus, which NDICE_CORPUS names. */
#include <glob.h>

#include "fuzz/target.h"
#include "support/harness.h"

static glob_t corpus;

START_TEST(the_target_accepts_the_file)
{
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(corpus.gl_pathv[_i], "rb");
    ck_assert_ptr_nonnull(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    ck_assert(feof(file));
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_int_eq(LLVMFuzzerTestOneInput(bytes, size), 0);
}
END_TEST

/* With no files there is no test, which the harness counts as a failure. */
void add_tests(TCase *tests)
{
    const char *pattern = getenv("NDICE_CORPUS");
    if (pattern && glob(pattern, 0, NULL, &corpus) == 0)
        tcase_add_loop_test(tests, the_target_accepts_the_file, 0, (int)corpus.gl_pathc);
}
