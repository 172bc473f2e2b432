/* Every method, by every route, against brute force and a plain convolution. */
#include "support/harness.h"

#include "plan/compare.h"

enum {
    METHOD_COUNT = NDICE_METHOD_CLOSED_FORM + 1,
    MOST_ROLLS = 3000
};

static void compare_routes(subject *sum, ndice_method method, int questions)
{
    subject_use(sum, method);
    compare_table(sum);
    for (int i = 0; i < questions; i++) {
        compare_random_event(sum);
        compare_random_rows(sum);
    }
}

/* Releases the model. */
static void compare_with_rolls(model *source, ndice_method method)
{
    subject sum;
    subject_open(&sum, source, model_visit_rolls(source));
    compare_routes(&sum, method, 4);
    subject_close(&sum);
    model_free(source);
}

/* Releases the model. */
static void compare_with_convolution(model *source)
{
    subject sum;
    subject_open(&sum, source, model_convolve(source));
    for (ndice_method method = 0; method <= NDICE_METHOD_CLOSED_FORM; method++)
        if (method != NDICE_METHOD_ENUMERATE)
            compare_routes(&sum, method, method == NDICE_METHOD_AUTO ? 12 : 3);
    subject_close(&sum);
    model_free(source);
}

START_TEST(few_fair_dice_match_brute_force)
{
    for (int64_t dice = 0; dice <= 5; dice++)
        for (int64_t sides = 1; sides <= 8; sides++)
            compare_with_rolls(model_fair(dice, sides), (ndice_method)_i);
}
END_TEST

START_TEST(small_sums_match_brute_force)
{
    for (int done = 0; done < trials(300);) {
        model *source = model_random((model_size){done % 4, done % 2, 4, true, 140});
        if (model_roll_count(source) <= MOST_ROLLS) {
            compare_with_rolls(source, (ndice_method)_i);
            done++;
        } else {
            model_free(source);
        }
    }
}
END_TEST

START_TEST(middling_sums_match_convolution)
{
    for (int i = 0; i < trials(40); i++)
        compare_with_convolution(model_random((model_size){i % 3, 2, 30, false, 70}));
}
END_TEST

START_TEST(far_faces_match_convolution)
{
    for (int i = 0; i < trials(30); i++)
        compare_with_convolution(model_random((model_size){i % 2, 2, i % 2 ? 5 : 16, true, 70}));
}
END_TEST

START_TEST(hundreds_of_dice_match_convolution)
{
    for (int i = 0; i < trials(8); i++)
        compare_with_convolution(model_random((model_size){i % 2, 100, 250, false, 12}));
}
END_TEST

/* 6^n leaves int at 12, and the counts at 14; both leave 64 bits from 25 to 27. 6^n leaves double
 * at 397, and the least chances are subnormal until they vanish at 416. */
static const int64_t breaking_points[] = {12, 14, 25, 26, 27, 397, 417};

START_TEST(textbook_breaking_points_match_convolution)
{
    compare_with_convolution(model_fair(breaking_points[_i], 6));
}
END_TEST

START_TEST(other_fair_dice_match_convolution)
{
    static const int64_t shapes[][2] = {{700, 2}, {64, 2}, {120, 10}, {20, 100}, {3, 500}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        compare_with_convolution(model_fair(shapes[i][0], shapes[i][1]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, few_fair_dice_match_brute_force, 0, METHOD_COUNT);
    tcase_add_loop_test(tests, small_sums_match_brute_force, 0, METHOD_COUNT);
    tcase_add_test(tests, middling_sums_match_convolution);
    tcase_add_test(tests, far_faces_match_convolution);
    tcase_add_test(tests, hundreds_of_dice_match_convolution);
    tcase_add_loop_test(tests, textbook_breaking_points_match_convolution, 0,
                        sizeof breaking_points / sizeof *breaking_points);
    tcase_add_test(tests, other_fair_dice_match_convolution);
}
