/* Making models, and writing their notation. */
#include "reference/model.h"

#include <inttypes.h>
#include <stdlib.h>

#include "reference/spelling.h"
#include "support/harness.h"

enum {
    MOST_ITEMS = 4
};

static model *new_model(model_kind kind, int64_t number)
{
    model *made = calloc(1, sizeof *made);
    if (!made)
        abort();
    made->kind = kind;
    made->number = number;
    return made;
}

void model_free(model *expression)
{
    if (!expression)
        return;
    model_free(expression->left);
    model_free(expression->right);
    reference_table_clear(&expression->die);
    free(expression->text);
    free(expression);
}

static void add_faces(model *dice, int64_t first, int64_t last, const mpz_t weight)
{
    for (int64_t face = first; face <= last; face++)
        reference_add_ways(&dice->die, face, weight);
}

static model *uniform_dice(int64_t count, int64_t first, int64_t last)
{
    model *dice = new_model(MODEL_DICE, count);
    mpz_t one;
    mpz_init_set_ui(one, 1);
    add_faces(dice, first, last, one);
    mpz_clear(one);
    return dice;
}

model *model_fair(int64_t dice, int64_t sides)
{
    model *made = uniform_dice(dice, 1, sides);
    made->is_fair = true;
    made->text = reference_print("%" PRId64 "d%" PRId64, dice, sides);
    return made;
}

static model *fudge_dice(int64_t count)
{
    model *dice = uniform_dice(count, -1, 1);
    dice->text = reference_print("%" PRId64 "dF", count);
    return dice;
}

static model *random_binom(int64_t count, model_size size)
{
    model *dice = new_model(MODEL_DICE, count);
    mpq_t chance;
    mpq_init(chance);
    mpz_ptr hits = mpq_numref(chance), ways = mpq_denref(chance);
    random_integer(hits, random_bits() % 2 == 0 ? 4 : size.weight_bits);
    random_integer(ways, random_bits() % 2 == 0 ? 4 : size.weight_bits);
    mpz_add(ways, ways, hits);
    mpz_add_ui(ways, ways, mpz_sgn(ways) == 0);
    mpq_canonicalize(chance);
    dice->text = reference_print("binom(%" PRId64 ",%Qd)", count, chance);
    add_faces(dice, 1, 1, hits);
    mpz_sub(ways, ways, hits);
    add_faces(dice, 0, 0, ways);
    mpq_clear(chance);
    return dice;
}

/* Style 0 has no weights, 1 small ones, 2 fractions and 3 large ones. */
static void set_random_weight(mpq_t weight, int64_t style, bool may_be_zero, model_size size)
{
    random_integer(mpq_numref(weight), style == 0 ? 0 : style == 3 ? size.weight_bits : 3);
    mpz_add_ui(mpq_numref(weight), mpq_numref(weight), style == 0 || !may_be_zero);
    mpz_set_si(mpq_denref(weight), style == 2 ? random_between(1, 6) : 1);
    mpq_canonicalize(weight);
}

static void append_item(char **text, int64_t first, int64_t last, const mpq_t weight)
{
    char *faces = first == last ? reference_print("%" PRId64, first)
                                : reference_print("%" PRId64 "..%" PRId64, first, last);
    char *before = *text;
    *text = reference_print(mpq_cmp_ui(weight, 1, 1) == 0 ? "%s,%s" : "%s,%s:%Qd", before, faces,
                            weight);
    free(before);
    free(faces);
}

static model *random_listed(int64_t count, model_size size)
{
    model *dice = new_model(MODEL_DICE, count);
    const int64_t items = random_between(1, MOST_ITEMS), style = random_between(0, 3);
    const int64_t stride = random_bits() % 4 == 0 ? 2 : 1;
    mpq_t weights[MOST_ITEMS];
    mpz_t common, whole;
    mpz_init_set_ui(common, 1);
    mpz_init(whole);
    for (int64_t i = 0; i < items; i++) {
        mpq_init(weights[i]);
        set_random_weight(weights[i], style, i > 0, size);
        mpz_lcm(common, common, mpq_denref(weights[i]));
    }
    char *list = reference_print("");
    for (int64_t i = 0; i < items; i++) {
        const bool is_far = size.has_far_faces && random_bits() % 8 == 0;
        const int64_t reach = is_far ? INT64_C(1) << random_between(5, 48) : 2;
        const int64_t first = stride * random_between(-reach, reach);
        const int64_t last = first + (random_bits() % 4 == 0 ? random_between(1, 3) : 0);
        append_item(&list, first, last, weights[i]);
        mpz_divexact(whole, common, mpq_denref(weights[i]));
        mpz_mul(whole, whole, mpq_numref(weights[i]));
        add_faces(dice, first, last, whole);
        mpq_clear(weights[i]);
    }
    dice->text = reference_print("%" PRId64 "d{%s}", count, list + 1);
    free(list);
    mpz_clears(common, whole, NULL);
    return dice;
}

static model *random_term(model_size size)
{
    const int64_t count = random_between(size.least_dice, size.most_dice);
    const int64_t choice = random_between(0, 11);
    if (choice < 4)
        return model_fair(count, random_between(1, 8));
    if (choice < 8)
        return random_listed(count, size);
    if (choice < 10)
        return random_binom(count, size);
    if (choice < 11)
        return fudge_dice(count);
    model *constant = new_model(MODEL_CONSTANT, random_between(0, 20));
    constant->text = reference_print("%" PRId64, constant->number);
    return constant;
}

static bool is_sum(const model *expression)
{
    return expression->kind == MODEL_ADD || expression->kind == MODEL_SUBTRACT;
}

model *model_random(model_size size)
{
    static const model_kind kinds[] = {MODEL_ADD,      MODEL_ADD,    MODEL_ADD,
                                       MODEL_SUBTRACT, MODEL_NEGATE, MODEL_MULTIPLE};
    if (size.depth == 0 || random_bits() % 4 == 0)
        return random_term(size);
    size.depth--;
    model *made = new_model(kinds[random_bits() % (sizeof kinds / sizeof *kinds)], 0);
    made->left = model_random(size);
    if (made->kind == MODEL_NEGATE) {
        made->text = reference_print("-(%s)", made->left->text);
    } else if (made->kind == MODEL_MULTIPLE) {
        made->number = random_between(-3, size.has_far_faces ? 7 : 3);
        made->text = random_bits() % 2 == 0
                         ? reference_print("%" PRId64 "*(%s)", made->number, made->left->text)
                         : reference_print("(%s)*%" PRId64, made->left->text, made->number);
    } else {
        made->right = model_random(size);
        made->text =
            reference_print(is_sum(made->right) ? "%s%c(%s)" : "%s %c %s", made->left->text,
                            made->kind == MODEL_ADD ? '+' : '-', made->right->text);
    }
    return made;
}
