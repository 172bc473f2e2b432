/* A list is read twice: for the least common denominator, and then for the weights times it. So no
 * fraction is stored, and a denominator that grows too long is refused before any weight is scaled.
 */
#include "notation/faces.h"

#include <string.h>

#include "base/integers.h"

enum {
    /* Holding a limb is priced so that the allowance bounds memory too: 1 s buys 250 MB. */
    LIMB_PRICE = 32,
    /* Settling whenever the runs have doubled, plus this, keeps a list of repeats small. */
    UNSETTLED_RUNS = 256
};

typedef struct {
    nd_lexer *lexer;
    nd_allowance *allowance;
    size_t start;
    nd_weight *weights; /* to be made whole, where there is no die to fill */
    nd_die *die;
    size_t settled_runs;
    mpz_t denominator;
    mpz_t scaled;
    /* The entry at hand. */
    int64_t first;
    int64_t last;
    mpq_t weight;
} face_list;

/* The first limb is free: the length of the text bounds those. */
static size_t extra_limbs(const mpz_t value)
{
    return ND_MAX(mpz_size(value), 1) - 1;
}

static ndice_status pay(face_list *list, double price)
{
    const ndice_status status = nd_spend(list->allowance, price, list->lexer->ctx);
    if (status != NDICE_OK)
        nd_point_at(list->lexer, list->lexer->at);
    return status;
}

ndice_status nd_read_face_weight(mpq_t weight, nd_lexer *lexer, nd_allowance *allowance)
{
    const size_t start = lexer->at;
    ND_TRY(nd_read_weight(weight, lexer, allowance));
    if (mpq_sgn(weight) < 0)
        return ND_FAIL_AT(lexer, start, NDICE_ERROR_INPUT, "a weight cannot be negative");
    return NDICE_OK;
}

static ndice_status read_face(int64_t *face, nd_lexer *lexer)
{
    const bool is_negative = nd_accept_sign(lexer);
    ND_TRY(nd_read_whole(face, lexer, "a face (a whole number)"));
    *face = is_negative ? -*face : *face;
    return NDICE_OK;
}

static ndice_status read_entry(face_list *list)
{
    nd_lexer *lexer = list->lexer;
    const size_t start = lexer->at;
    ND_TRY(read_face(&list->first, lexer));
    list->last = list->first;
    if (nd_accept(lexer, ".."))
        ND_TRY(read_face(&list->last, lexer));
    if (list->last < list->first)
        return ND_FAIL_AT(lexer, start, NDICE_ERROR_INPUT, "a range must ascend: write %lld..%lld",
                          (long long)list->last, (long long)list->first);
    mpq_set_ui(list->weight, 1, 1);
    return nd_accept(lexer, ":") ? nd_read_face_weight(list->weight, lexer, list->allowance)
                                 : NDICE_OK;
}

static ndice_status read_entries(face_list *list, ndice_status (*use_entry)(face_list *))
{
    do {
        ND_TRY(read_entry(list));
        ND_TRY(use_entry(list));
    } while (nd_accept(list->lexer, ","));
    return nd_sees(list->lexer, "}") ? NDICE_OK : ND_EXPECTED(list->lexer, "',' or '}'");
}

static ndice_status widen_denominator(face_list *list)
{
    mpz_srcptr denominator = mpq_denref(list->weight);
    if (mpz_cmp_ui(denominator, 1) == 0 || mpz_cmp(denominator, list->denominator) == 0)
        return NDICE_OK;
    ND_TRY(pay(list, 3 * nd_gcd_price(mpz_size(list->denominator), mpz_size(denominator))));
    mpz_lcm(list->denominator, list->denominator, denominator);
    return NDICE_OK;
}

/* Settling copies every weight, and each other run can cut a range in two more places. */
static ndice_status settle(face_list *list)
{
    const nd_die *die = list->die;
    size_t limbs = 0;
    size_t longest = 0;
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        const size_t length = extra_limbs(run->weight);
        const uint64_t cuts = ND_MIN(nd_distance(run->first, run->last), 2 * die->run_count);
        limbs += length * (1 + cuts);
        longest = ND_MAX(longest, length);
    }
    ND_TRY(pay(list, LIMB_PRICE * (double)ND_MIN(limbs, 2 * die->run_count * longest)));
    if (!nd_die_settle(list->die))
        return ND_OUT_OF_MEMORY(list->lexer->ctx);
    list->settled_runs = die->run_count;
    return NDICE_OK;
}

/* For a weight that is not 0. */
static ndice_status scale(face_list *list)
{
    const size_t top = extra_limbs(mpq_numref(list->weight));
    const size_t bottom = extra_limbs(mpq_denref(list->weight));
    const size_t factor = extra_limbs(list->denominator) - bottom;
    ND_TRY(pay(list, nd_product_price(factor, bottom) + nd_product_price(factor, top) +
                         LIMB_PRICE * (double)(factor + top)));
    mpz_divexact(list->scaled, list->denominator, mpq_denref(list->weight));
    mpz_mul(list->scaled, list->scaled, mpq_numref(list->weight));
    return NDICE_OK;
}

static ndice_status add_entry(face_list *list)
{
    if (mpq_sgn(list->weight) == 0)
        return NDICE_OK;
    ND_TRY(scale(list));
    if (!nd_die_add(list->die, list->first, list->last, list->scaled))
        return ND_OUT_OF_MEMORY(list->lexer->ctx);
    return list->die->run_count > 2 * list->settled_runs + UNSETTLED_RUNS ? settle(list) : NDICE_OK;
}

static ndice_status refuse_weightless(face_list *list)
{
    return ND_FAIL_AT(list->lexer, list->start, NDICE_ERROR_INPUT,
                      "every weight is 0; a die needs a face that can occur");
}

static ndice_status read_list(face_list *list)
{
    nd_lexer *lexer = list->lexer;
    list->start = lexer->at;
    nd_advance(lexer);
    if (nd_sees(lexer, "}"))
        return ND_FAIL_AT(lexer, list->start, NDICE_ERROR_INPUT,
                          "a die needs at least one face, as in d{1,2,3}");
    const nd_lexer first_entry = *lexer;
    ND_TRY(read_entries(list, widen_denominator));
    *lexer = first_entry;
    ND_TRY(read_entries(list, add_entry));
    ND_TRY(settle(list));
    if (list->die->run_count == 0)
        return refuse_weightless(list);
    nd_advance(lexer);
    return NDICE_OK;
}

static ndice_status read_chance(face_list *list)
{
    nd_lexer *lexer = list->lexer;
    const size_t start = lexer->at;
    ND_TRY(nd_read_weight(list->weight, lexer, list->allowance));
    mpz_srcptr successes = mpq_numref(list->weight);
    mpz_sub(list->scaled, mpq_denref(list->weight), successes);
    if (mpz_sgn(successes) < 0 || mpz_sgn(list->scaled) < 0)
        return ND_FAIL_AT(lexer, start, NDICE_ERROR_INPUT,
                          "a chance must be from 0 to 1, as in binom(5,0.15)");
    if (!nd_die_add(list->die, 0, 0, list->scaled) || !nd_die_add(list->die, 1, 1, successes))
        return ND_OUT_OF_MEMORY(lexer->ctx);
    return settle(list);
}

static ndice_status make_whole(face_list *list)
{
    for (const nd_weight *weight = list->weights; weight; weight = weight->next) {
        mpq_set(list->weight, weight->value);
        ND_TRY(widen_denominator(list));
    }
    for (nd_weight *weight = list->weights; weight; weight = weight->next) {
        if (mpq_sgn(weight->value) == 0)
            continue;
        mpq_set(list->weight, weight->value);
        ND_TRY(scale(list));
        mpq_set_z(weight->value, list->scaled);
    }
    return mpz_sgn(list->scaled) == 0 ? refuse_weightless(list) : NDICE_OK;
}

static ndice_status read_with(ndice_status (*read)(face_list *), face_list list)
{
    mpz_init_set_ui(list.denominator, 1);
    mpz_init(list.scaled);
    mpq_init(list.weight);
    const ndice_status status = read(&list);
    mpq_clear(list.weight);
    mpz_clears(list.denominator, list.scaled, NULL);
    return status;
}

ndice_status nd_read_faces(nd_die *die, nd_lexer *lexer, nd_allowance *allowance)
{
    return read_with(read_list, (face_list){.lexer = lexer, .allowance = allowance, .die = die});
}

ndice_status nd_read_trial(nd_die *die, nd_lexer *lexer, nd_allowance *allowance)
{
    return read_with(read_chance, (face_list){.lexer = lexer, .allowance = allowance, .die = die});
}

ndice_status nd_make_whole(nd_weight *weights, nd_lexer *lexer, size_t start,
                           nd_allowance *allowance)
{
    return read_with(
        make_whole,
        (face_list){.lexer = lexer, .allowance = allowance, .start = start, .weights = weights});
}

bool nd_sees_plain_faces(const nd_lexer *lexer)
{
    char previous = ',';
    for (const char *c = lexer->folded + lexer->at + 1; *c != '\0' && *c != '}'; c++) {
        if (*c == ':') {
            if (c[1 + strspn(c + 1, " ")] == '(')
                return false;
            c += strcspn(c, ",}") - 1;
        } else if (*c != ' ') {
            const bool takes_sign = previous == ',' || previous == '.' || previous == 'e';
            if (!nd_is_digit(*c) && *c != ',' && *c != '.' &&
                !((*c == '_' || *c == 'e') && nd_is_digit(previous)) &&
                !((*c == '-' || *c == '+') && takes_sign))
                return false;
            previous = *c;
        }
    }
    return true;
}
