/* The tests' own idea of the whole notation, with pools, functions and names. It shares no code
 * with the library, and finds a table by visiting rolls. */
#ifndef TESTS_REFERENCE_FORMULA_H
#define TESTS_REFERENCE_FORMULA_H

#include "reference/table.h"

enum {
    FORMULA_MOST_PARTS = 3,
    FORMULA_MOST_STEPS = 3,
    FORMULA_MOST_NAMES = 8
};

typedef enum {
    FORMULA_CONSTANT, /* `number` */
    FORMULA_NAME,     /* the value of name `number` */

    /* One die. */
    FORMULA_FACES,       /* `faces`, and part 0 as one more face if there is one */
    FORMULA_SIDES,       /* the faces from 1 to part 0 */
    FORMULA_REROLL_ONCE, /* part 0, on a match */
    FORMULA_REROLL,
    FORMULA_EXPLODE, /* part 0 on its highest face, at most `number` times */
    FORMULA_ENDLESS, /* part 0 on a match; with `counts`, each roll scores 0 or 1 */

    /* Pools, which have `steps` and may count. */
    FORMULA_COPIES, /* `number` of part 0 */
    FORMULA_LIST,   /* the dice of the parts that are plain pools, and one die for each other */

    FORMULA_RANDOM_COUNT, /* the sum of part 0 copies of part 1 */
    FORMULA_IF,
    FORMULA_LET,     /* part 1, with name `number` for part 0 */
    FORMULA_INDEXED, /* the sum of part 0, with name `number` running over `match` */
    FORMULA_NEGATE,
    FORMULA_ABS,

    /* Folded over the parts from the left. */
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,
    FORMULA_MAX,
    FORMULA_MIN,
    FORMULA_EQUAL,
    FORMULA_UNEQUAL,
    FORMULA_LESS,
    FORMULA_AT_MOST,
    FORMULA_GREATER,
    FORMULA_AT_LEAST
} formula_kind;

typedef struct {
    int64_t low, high;
} formula_range;

typedef struct {
    bool keeps, from_highest;
    int64_t count;
} formula_step;

typedef struct formula {
    formula_kind kind;
    int64_t number;
    struct formula *parts[FORMULA_MOST_PARTS]; /* NULL after the last */
    reference_table faces;
    formula_range match, success;
    bool counts; /* of the dice in `success` */
    formula_step steps[FORMULA_MOST_STEPS];
    size_t step_count;
    char *text;
} formula;

/* How an endless die is made finite: every total above `cut` becomes `stand_in`. */
typedef struct {
    int64_t cut, stand_in;
} formula_cutoff;

formula *formula_random(int depth);
/* It has an endless die, and but for tests of equality it never falls when that die rises. */
formula *formula_random_endless(int depth);
void formula_free(formula *expression);

/* The ways to roll each outcome. The table is empty if some roll is undefined, as with a divisor of
 * 0 or a reroll that nothing matches, or if it takes more than `most_rolls` rolls to find. */
reference_table formula_table(const formula *expression, formula_cutoff cutoff, long most_rolls);

#endif
