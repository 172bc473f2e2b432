/* The tests' own idea of an expression, which shares no code with the library. */
#ifndef TESTS_REFERENCE_MODEL_H
#define TESTS_REFERENCE_MODEL_H

#include "reference/table.h"

typedef enum {
    MODEL_CONSTANT, /* `number` */
    MODEL_DICE,     /* the sum of `number` dice */
    MODEL_ADD,
    MODEL_SUBTRACT,
    MODEL_NEGATE,  /* of `left` */
    MODEL_MULTIPLE /* `number` times `left` */
} model_kind;

typedef struct model {
    model_kind kind;
    int64_t number;
    struct model *left, *right;
    reference_table die; /* faces and whole weights */
    bool is_fair;        /* written as NdM */
    char *text;          /* in dice notation */
} model;

/* How large a random model may be. */
typedef struct {
    int depth;
    int64_t least_dice, most_dice; /* in one term */
    bool has_far_faces;
    size_t weight_bits;
} model_size;

model *model_fair(int64_t dice, int64_t sides);
model *model_random(model_size size);
void model_free(model *expression);

/* The number of rolls that model_visit_rolls would visit. */
double model_roll_count(const model *expression);

/* The table by its definition: every face of every die, in turn. */
reference_table model_visit_rolls(const model *expression);

/* The table by adding one die at a time, for sums with too many rolls to visit. */
reference_table model_convolve(const model *expression);

#endif
