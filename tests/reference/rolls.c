/* A model's exact table, in two slow and obvious ways. */
#include <math.h>

#include "reference/model.h"

enum {
    MOST_DICE = 256
};

/* An odometer with a wheel for each die, in the order that they are thrown. */
typedef struct {
    size_t face[MOST_DICE], face_count[MOST_DICE];
    size_t thrown;
    mpz_t ways;
} roll;

double model_roll_count(const model *expression)
{
    if (!expression)
        return 1;
    if (expression->kind == MODEL_DICE)
        return pow((double)expression->die.size, (double)expression->number);
    return model_roll_count(expression->left) * model_roll_count(expression->right);
}

static int64_t throw_die(const reference_table *die, roll *current)
{
    const reference_row *shown = &die->rows[current->face[current->thrown]];
    current->face_count[current->thrown++] = die->size;
    mpz_mul(current->ways, current->ways, shown->count);
    return shown->outcome;
}

static int64_t evaluate(const model *expression, roll *current)
{
    int64_t value = expression->left ? evaluate(expression->left, current) : 0;
    switch (expression->kind) {
    case MODEL_CONSTANT:
        return expression->number;
    case MODEL_DICE:
        for (int64_t i = 0; i < expression->number; i++)
            value += throw_die(&expression->die, current);
        return value;
    case MODEL_NEGATE:
        return -value;
    case MODEL_MULTIPLE:
        return expression->number * value;
    default:
        return value +
               (expression->kind == MODEL_ADD ? 1 : -1) * evaluate(expression->right, current);
    }
}

static bool advance(roll *current)
{
    for (size_t wheel = current->thrown; wheel-- > 0;) {
        if (++current->face[wheel] < current->face_count[wheel])
            return true;
        current->face[wheel] = 0;
    }
    return false;
}

reference_table model_visit_rolls(const model *expression)
{
    reference_table table = {0};
    roll current = {0};
    mpz_init(current.ways);
    do {
        current.thrown = 0;
        mpz_set_ui(current.ways, 1);
        const int64_t outcome = evaluate(expression, &current);
        reference_add_ways(&table, outcome, current.ways);
    } while (advance(&current));
    mpz_clear(current.ways);
    return table;
}

static void add_die(reference_table *table, const reference_table *die, int64_t multiple)
{
    reference_table sum = {0};
    mpz_t ways;
    mpz_init(ways);
    for (size_t i = 0; i < table->size; i++) {
        for (size_t k = 0; k < die->size; k++) {
            mpz_mul(ways, table->rows[i].count, die->rows[k].count);
            reference_add_ways(&sum, table->rows[i].outcome + multiple * die->rows[k].outcome,
                               ways);
        }
    }
    mpz_clear(ways);
    reference_table_clear(table);
    *table = sum;
}

static void add_multiple(reference_table *table, const model *expression, int64_t multiple)
{
    switch (expression->kind) {
    case MODEL_CONSTANT:
        for (size_t i = 0; i < table->size; i++)
            table->rows[i].outcome += multiple * expression->number;
        break;
    case MODEL_DICE:
        for (int64_t i = 0; i < expression->number; i++)
            add_die(table, &expression->die, multiple);
        break;
    case MODEL_NEGATE:
        add_multiple(table, expression->left, -multiple);
        break;
    case MODEL_MULTIPLE:
        add_multiple(table, expression->left, multiple * expression->number);
        break;
    default:
        add_multiple(table, expression->left, multiple);
        add_multiple(table, expression->right,
                     expression->kind == MODEL_ADD ? multiple : -multiple);
    }
}

reference_table model_convolve(const model *expression)
{
    reference_table table = {0};
    mpz_t one;
    mpz_init_set_ui(one, 1);
    reference_add_ways(&table, 0, one);
    mpz_clear(one);
    add_multiple(&table, expression, 1);
    return table;
}
