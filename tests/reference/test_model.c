/* The reference's two routes agree, so the faster may stand in for brute force. */
#include "support/harness.h"

#include "reference/model.h"

START_TEST(convolution_matches_brute_force)
{
    for (int i = 0; i < trials(500); i++) {
        model *source = model_random((model_size){i % 4, 0, 3, true, 100});
        if (model_roll_count(source) <= 3000) {
            reference_table visited = model_visit_rolls(source), added = model_convolve(source);
            bool agree = visited.size == added.size;
            for (size_t row = 0; agree && row < added.size; row++)
                agree = visited.rows[row].outcome == added.rows[row].outcome &&
                        mpz_cmp(visited.rows[row].count, added.rows[row].count) == 0;
            ck_assert_msg(agree, "%s", source->text);
            reference_table_clear(&visited);
            reference_table_clear(&added);
        }
        model_free(source);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, convolution_matches_brute_force);
}
