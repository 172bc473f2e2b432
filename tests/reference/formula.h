/* The tests' own idea of the whole notation, with pools, functions and names. It shares no code
 * with the library, and finds a table by visiting rolls. */
#ifndef TESTS_REFERENCE_FORMULA_H
#define TESTS_REFERENCE_FORMULA_H

#include "reference/table.h"

enum {
    FORMULA_MOST_PARTS = 5,
    FORMULA_MOST_STEPS = 3,
    FORMULA_MOST_NAMES = 16,
    /* Several results are the digits of one outcome in this base, each less than half of it in
     * magnitude. So they keep their dictionary order. */
    FORMULA_TUPLE_BASE = 1 << 16
};

typedef enum {
    FORMULA_CONSTANT, /* `number` */
    FORMULA_NAME,     /* the value of name `number` */

    /* One die. */
    FORMULA_FACES,       /* `faces`, and part 0 as one more face, of weight 1 or part 1 */
    FORMULA_SIDES,       /* the faces from 1 to part 0 */
    FORMULA_REROLL_ONCE, /* part 0, on a match */
    FORMULA_REROLL,
    FORMULA_EXPLODE,   /* part 0 on its highest face, at most `number` times */
    FORMULA_ENDLESS,   /* part 0 on a match; with `counts`, each roll scores 0 or 1 */
    FORMULA_HYPERGEOM, /* the items, the marked ones, the drawn ones */
    FORMULA_BINOM,     /* the sum of part 0 copies of part 1 */

    /* Pools, which have `steps` and may count. */
    FORMULA_COPIES,     /* `number` of part 0 */
    FORMULA_DRAW,       /* part 1 cards of part 0 */
    FORMULA_LIST,       /* the dice of the parts that are copies or draws, and one for each other */
    FORMULA_NAMED_POOL, /* the dice of name `number` */

    /* Looks at the dice of the pool in part 0. */
    FORMULA_RANKED, /* part 1 is the rank */
    FORMULA_LARGEST_SET,
    FORMULA_LONGEST_STRAIGHT,

    FORMULA_RANDOM_COUNT, /* the sum of part 0 copies of part 1 */
    FORMULA_IF,
    FORMULA_GIVEN,
    FORMULA_LET,      /* part 1, with name `number` for part 0 */
    FORMULA_LET_DICE, /* likewise, and the name keeps the dice */
    /* Of part 0, with name `number` running over `match`. */
    FORMULA_INDEXED,
    FORMULA_INDEXED_MAX,
    FORMULA_INDEXED_MIN,
    /* The test, the step, the result, then the first values of one or two names from `number`. */
    FORMULA_WHILE,
    FORMULA_STEPS, /* its result is neither written nor used */

    FORMULA_NEGATE,
    FORMULA_ABS,
    FORMULA_NOT,
    FORMULA_AND,
    FORMULA_OR,

    /* Folded over the parts from the left. */
    FORMULA_TUPLE,
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,
    FORMULA_MODULO,
    FORMULA_MAX,
    FORMULA_MIN,
    FORMULA_EQUAL,
    FORMULA_UNEQUAL,
    FORMULA_LESS,
    FORMULA_AT_MOST,
    FORMULA_GREATER,
    FORMULA_AT_LEAST
} formula_kind;

/* If `offset` is set, it has no dice, and its value is added to `high` and, unless the range is an
 * index's, to `low`. An open end stays open. */
typedef struct {
    int64_t low, high;
    struct formula *offset;
} formula_range;

typedef struct {
    bool keeps, from_highest;
    struct formula *count; /* without dice */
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

/* How an endless roll is made finite: every total above `cut` becomes `stand_in`. With {0}, it has
 * no table. */
typedef struct {
    int64_t cut, stand_in;
} formula_cutoff;

formula *formula_random(int depth);
/* Of two or three results. */
formula *formula_random_several(int depth, size_t width);
/* It has an endless roll, and but for tests of equality it never falls when that roll rises. */
formula *formula_random_endless(int depth);
void formula_free(formula *expression);

/* The ways to roll each outcome. The table is empty if the roll is an error, or if it takes more
 * than `most_rolls` rolls to find. */
reference_table formula_table(const formula *expression, formula_cutoff cutoff, long most_rolls);

/* Whether it is surely an error: one such as a divisor of 0 is reached, or no roll is left. */
bool formula_is_error(const formula *expression, long most_rolls);

/* Takes the last result off an outcome of several. */
int64_t formula_pop_result(int64_t *outcome);

#endif
