/* A user's program, in both C and C++. It calls GMP itself, and the logarithm needs MPFR. */
#include <ndice.h>
#include <stdio.h>

int main(void)
{
    mpq_t p;
    mpq_init(p);
    char *logarithm = NULL;
    ndice_status status = ndice_probability(p, 3, 6, 10, NULL);
    if (status == NDICE_OK)
        status = ndice_format_log(&logarithm, p, 5, NDICE_ROUND_EVEN);
    if (status == NDICE_OK)
        gmp_printf("%Qd %s\n", p, logarithm);
    ndice_text_free(logarithm);
    mpq_clear(p);
    return status != NDICE_OK;
}
