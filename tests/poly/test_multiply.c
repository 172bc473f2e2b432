/* The three products of polynomials, against the schoolbook product. */
#include "number/kernel.h"
#include "poly/multiply.h"
#include "poly/samples.h"
#include "poly/sliding_window.h"

static const int64_t strides[] = {1, 1, 2, 3, 6};

static nd_poly random_poly(void)
{
    const int64_t stride = strides[random_between(0, ND_LENGTH(strides) - 1)];
    const size_t bits = (size_t)random_between(1, 200);
    int64_t outcome = random_between(-(INT64_C(1) << 61), INT64_C(1) << 60);
    nd_poly poly = {0};
    mpz_t count;
    mpz_init(count);
    for (int64_t rows = random_between(1, 25); rows > 0; rows--) {
        random_integer(count, bits);
        mpz_add_ui(count, count, 1);
        ASSERT_OK(nd_poly_append(&poly, outcome, count));
        outcome += stride * random_between(1, 3);
    }
    mpz_clear(count);
    return poly;
}

static nd_poly schoolbook(const nd_poly *a, const nd_poly *b)
{
    const int64_t lowest = a->outcomes[0] + b->outcomes[0];
    const int64_t length = a->outcomes[a->length - 1] + b->outcomes[b->length - 1] - lowest + 1;
    mpz_t *cells = nd_cells_new((size_t)length);
    ck_assert_ptr_nonnull(cells);
    for (size_t i = 0; i < a->length; i++)
        for (size_t j = 0; j < b->length; j++)
            mpz_addmul(cells[a->outcomes[i] + b->outcomes[j] - lowest], a->counts[i], b->counts[j]);
    nd_poly product = {0};
    for (int64_t k = 0; k < length; k++)
        if (nd_poly_append(&product, lowest + k, cells[k]) != NDICE_OK)
            ck_abort_msg("out of memory");
    nd_cells_free(cells, (size_t)length);
    return product;
}

static void assert_products(const nd_poly *a, const nd_poly *b)
{
    nd_poly expected = schoolbook(a, b);
    nd_poly got = {0};
    ASSERT_OK(nd_multiply_kronecker(&got, a, b, &(nd_progress){0}));
    assert_rows_and_release(&got, &expected, INT64_MAX);
    ASSERT_OK(nd_multiply_pairs(&got, a, b, &(nd_progress){0}));
    assert_rows_and_release(&got, &expected, INT64_MAX);
    if (nd_fastest_kernel()->transform) {
        const nd_power powers[] = {{a, a == b ? 2 : 1}, {b, 1}};
        ASSERT_OK(nd_multiply_powers(&got, powers, a == b ? 1 : 2, &(nd_progress){0}));
        assert_rows_and_release(&got, &expected, INT64_MAX);
    }
    nd_poly_release(&expected);
}

START_TEST(products_and_squares_match_the_schoolbook)
{
    for (int trial = 0; trial < trials(300); trial++) {
        nd_poly a = random_poly();
        nd_poly b = random_poly();
        assert_products(&a, &b);
        assert_products(&a, &a);
        nd_poly_release(&a);
        nd_poly_release(&b);
    }
}
END_TEST

/* The middle count of (2^bits - 1)^2 (1 + t)^2 carries one bit past either product's length. */
START_TEST(counts_at_the_edge_of_a_limb_stay_in_their_slots)
{
    mpz_t count;
    mpz_init(count);
    for (mp_bitcnt_t bits = 1; bits <= 130; bits++) {
        nd_poly full = {0};
        for (int64_t outcome = 0; outcome < 2; outcome++) {
            mpz_setbit(count, bits);
            mpz_sub_ui(count, count, 1);
            ASSERT_OK(nd_poly_append(&full, outcome, count));
        }
        assert_products(&full, &full);
        nd_poly_release(&full);
    }
    mpz_clear(count);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, products_and_squares_match_the_schoolbook);
    tcase_add_test(tests, counts_at_the_edge_of_a_limb_stay_in_their_slots);
}
