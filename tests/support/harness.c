#include "support/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SEED = 20736,
    TIMEOUT_SECONDS = 300 /* room for sanitizers on a busy machine */
};

static gmp_randstate_t generator;

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

uint64_t random_bits(void)
{
    return gmp_urandomb_ui(generator, 64);
}

int64_t random_between(int64_t low, int64_t high)
{
    return (int64_t)((uint64_t)low + random_bits() % ((uint64_t)high - (uint64_t)low + 1));
}

void random_integer(mpz_t out, size_t bits)
{
    const mp_bitcnt_t length = (mp_bitcnt_t)random_between(0, (int64_t)bits);
    (random_bits() % 2 == 0 ? mpz_rrandomb : mpz_urandomb)(out, generator, length);
}

int trials(int usual)
{
    return usual * (int)setting("NDICE_TEST_EFFORT", 1);
}

static void seed_generator(void)
{
    gmp_randinit_default(generator);
    gmp_randseed_ui(generator, setting("NDICE_TEST_SEED", DEFAULT_SEED));
}

static void clear_generator(void)
{
    gmp_randclear(generator);
}

int main(int argc, char **argv)
{
    printf("NDICE_TEST_SEED=%" PRIu64 "\n", setting("NDICE_TEST_SEED", DEFAULT_SEED));
    (void)fflush(stdout);

    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS * trials(1));
    tcase_add_checked_fixture(tests, seed_generator, clear_generator);
    add_tests(tests);
    Suite *suite = suite_create(argc > 0 ? argv[0] : "tests");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
