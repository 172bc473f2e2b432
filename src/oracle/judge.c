/* Making a judge, and setting its rule. */
#include "oracle/judge.h"

#include <stdlib.h>

static void init_errors(nd_errors *errors)
{
    mpfr_inits2(ND_JUDGE_PRECISION, errors->last, errors->worst, errors->sum, (mpfr_ptr)NULL);
    mpfr_set_zero(errors->worst, 1);
    mpfr_set_zero(errors->sum, 1);
}

static void clear_errors(nd_errors *errors)
{
    mpfr_clears(errors->last, errors->worst, errors->sum, (mpfr_ptr)NULL);
}

ndice_judge *ndice_judge_new(void)
{
    ndice_judge *judge = calloc(1, sizeof *judge);
    if (!judge)
        return NULL;
    for (size_t measure = 0; measure < ND_MEASURES; measure++) {
        mpq_init(judge->limits[measure]);
        init_errors(&judge->errors[measure]);
        init_errors(&judge->telling_errors[measure]);
    }
    nd_formatter_init(&judge->formatter);
    return judge;
}

void ndice_judge_free(ndice_judge *judge)
{
    if (!judge)
        return;
    for (size_t measure = 0; measure < ND_MEASURES; measure++) {
        mpq_clear(judge->limits[measure]);
        clear_errors(&judge->errors[measure]);
        clear_errors(&judge->telling_errors[measure]);
    }
    nd_formatter_clear(&judge->formatter);
    free(judge);
}

ndice_status ndice_judge_set_meaning(ndice_judge *judge, ndice_meaning meaning)
{
    if ((unsigned)meaning > NDICE_MEANING_COUNT)
        return NDICE_ERROR_INPUT;
    judge->meaning = meaning;
    return NDICE_OK;
}

ndice_status ndice_judge_set_type(ndice_judge *judge, ndice_float_type type)
{
    if ((unsigned)type > NDICE_FLOAT_BINARY32)
        return NDICE_ERROR_INPUT;
    judge->type = type;
    return NDICE_OK;
}

ndice_status ndice_judge_allow(ndice_judge *judge, ndice_measure measure, const mpq_t limit)
{
    if ((unsigned)measure >= ND_MEASURES || mpq_sgn(limit) < 0)
        return NDICE_ERROR_INPUT;
    if (!judge->allows[measure] || mpq_cmp(limit, judge->limits[measure]) > 0)
        mpq_set(judge->limits[measure], limit);
    judge->allows[measure] = true;
    return NDICE_OK;
}

void ndice_judge_allow_correctly_rounded(ndice_judge *judge)
{
    judge->allows_correctly_rounded = true;
}

ndice_status ndice_judge_set_printed(ndice_judge *judge, int64_t places, size_t digits)
{
    if (places < -NDICE_MAX_DIGITS || places > NDICE_MAX_DIGITS || digits > NDICE_MAX_DIGITS)
        return NDICE_ERROR_LIMIT;
    judge->has_slack = true;
    judge->places = places;
    judge->digits = (int64_t)digits;
    return NDICE_OK;
}
