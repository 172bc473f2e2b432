#include "poly/poly.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/integers.h"
#include "base/memory.h"

ndice_status nd_poly_reserve(nd_poly *poly, size_t length)
{
    size_t capacity = poly->capacity;
    int64_t *outcomes = nd_grow(poly->outcomes, &capacity, length, sizeof *outcomes);
    if (!outcomes)
        return NDICE_ERROR_MEMORY;
    poly->outcomes = outcomes;
    mpz_t *counts = nd_grow(poly->counts, &poly->capacity, length, sizeof *counts);
    if (!counts)
        return NDICE_ERROR_MEMORY;
    poly->counts = counts;
    return NDICE_OK;
}

ndice_status nd_poly_append(nd_poly *poly, int64_t outcome, mpz_t count)
{
    if (mpz_sgn(count) == 0)
        return NDICE_OK;
    ND_TRY(nd_poly_reserve(poly, poly->length + 1));
    poly->outcomes[poly->length] = outcome;
    mpz_init(poly->counts[poly->length]);
    mpz_swap(poly->counts[poly->length++], count);
    return NDICE_OK;
}

ndice_status nd_poly_from_die(nd_poly *out, const nd_die *die, uint64_t step)
{
    ND_TRY(nd_poly_reserve(out, nd_die_face_count(die)));
    for (size_t i = 0; i < die->run_count; i++) {
        for (int64_t face = die->runs[i].first; face <= die->runs[i].last; face++) {
            out->outcomes[out->length] = (int64_t)(step * (uint64_t)face);
            mpz_init_set(out->counts[out->length++], die->runs[i].weight);
        }
    }
    return NDICE_OK;
}

ndice_status nd_poly_from_slab(nd_poly *out, mp_limb_t *slab, size_t rows, size_t width)
{
    out->slab = slab;
    ND_TRY(nd_poly_reserve(out, rows));
    for (size_t row = 0; row < rows; row++) {
        mpz_srcptr count =
            mpz_roinit_n(out->counts[out->length], slab + row * width, (mp_size_t)width);
        out->outcomes[out->length] = (int64_t)row;
        out->length += mpz_sgn(count) != 0;
    }
    return NDICE_OK;
}

ndice_status nd_die_from_poly(nd_die *out, const nd_poly *poly)
{
    for (size_t row = 0; row < poly->length; row++)
        if (!nd_die_add(out, poly->outcomes[row], poly->outcomes[row], poly->counts[row]))
            return NDICE_ERROR_MEMORY;
    return NDICE_OK;
}

void nd_poly_truncate(nd_poly *poly, size_t length)
{
    for (size_t row = length; !poly->slab && row < poly->length; row++)
        mpz_clear(poly->counts[row]);
    poly->length = length;
}

void nd_poly_own(nd_poly *poly)
{
    for (size_t row = 0; poly->slab && row < poly->length; row++) {
        const __mpz_struct view = *poly->counts[row];
        mpz_init_set(poly->counts[row], &view);
    }
    free(poly->slab);
    poly->slab = NULL;
}

void nd_poly_release(nd_poly *poly)
{
    nd_poly_truncate(poly, 0);
    free(poly->slab);
    free(poly->counts);
    free(poly->outcomes);
    *poly = (nd_poly){0};
}

void nd_poly_replace(nd_poly *poly, nd_poly *replacement)
{
    nd_poly_release(poly);
    *poly = *replacement;
    *replacement = (nd_poly){0};
}

size_t nd_poly_find(const nd_poly *poly, int64_t outcome)
{
    size_t low = 0;
    size_t high = poly->length;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (poly->outcomes[middle] < outcome)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void nd_poly_count_between(mpz_t count, const nd_poly *poly, int64_t low, int64_t high)
{
    mpz_set_ui(count, 0);
    for (size_t row = nd_poly_find(poly, low); row < poly->length && poly->outcomes[row] <= high;
         row++)
        mpz_add(count, count, poly->counts[row]);
}

uint64_t nd_poly_stride(const nd_poly *poly)
{
    uint64_t stride = 0;
    for (size_t row = 1; row < poly->length && stride != 1; row++)
        stride = nd_gcd(nd_distance(poly->outcomes[row - 1], poly->outcomes[row]), stride);
    return stride;
}

void nd_poly_place(nd_poly *poly, int64_t offset, uint64_t stride)
{
    for (size_t row = 0; row < poly->length; row++)
        poly->outcomes[row] = (int64_t)((uint64_t)offset + stride * (uint64_t)poly->outcomes[row]);
}

void nd_poly_reverse(nd_poly *poly, int64_t degree)
{
    for (size_t low = 0, end = poly->length; low < end; low++, end--) {
        const int64_t outcome = poly->outcomes[low];
        poly->outcomes[low] = degree - poly->outcomes[end - 1];
        poly->outcomes[end - 1] = degree - outcome;
        mpz_swap(poly->counts[low], poly->counts[end - 1]);
    }
}

ndice_status nd_poly_mirror(nd_poly *poly, uint64_t degree)
{
    const size_t below_middle = nd_poly_find(poly, (int64_t)(degree - degree / 2));
    ND_TRY(nd_poly_reserve(poly, poly->length + below_middle));
    for (size_t row = below_middle; row-- > 0; poly->length++) {
        mpz_srcptr count = poly->counts[row];
        poly->outcomes[poly->length] = (int64_t)degree - poly->outcomes[row];
        if (poly->slab)
            mpz_roinit_n(poly->counts[poly->length], mpz_limbs_read(count),
                         (mp_size_t)mpz_size(count));
        else
            mpz_init_set(poly->counts[poly->length], count);
    }
    return NDICE_OK;
}
