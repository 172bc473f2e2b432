/* Dice and lists of dice, up to their modifiers. */
#include "base/integers.h"
#include "notation/faces.h"
#include "notation/grammar.h"
#include "notation/habits.h"
#include "notation/refusals.h"

/* A list of faces that are expressions, while it is read. */
typedef struct {
    nd_siblings runs;
    nd_weight *weights;
    nd_weight *one; /* shared by the runs with no written weight */
} run_list;

static ndice_status parse_weighted(nd_node *dice, nd_parser *p, nd_spelling spelling)
{
    nd_faces *faces = nd_new_faces(p->storage, spelling);
    if (!faces)
        return ND_OUT_OF_MEMORY(p->lexer.ctx);
    dice->dice.faces = faces;
    return spelling == ND_SPELLING_BINOM ? nd_read_trial(&faces->die, &p->lexer, &p->allowance)
                                         : nd_read_faces(&faces->die, &p->lexer, &p->allowance);
}

static ndice_status use_fudge(nd_node *dice, nd_parser *p)
{
    if (!p->fudge) {
        mp_limb_t limb = 1;
        const mpz_t one = MPZ_ROINIT_N(&limb, 1);
        nd_faces *faces = nd_new_faces(p->storage, ND_SPELLING_FUDGE);
        if (!faces || !nd_die_add(&faces->die, -1, 1, one))
            return ND_OUT_OF_MEMORY(p->lexer.ctx);
        p->fudge = faces;
    }
    dice->dice.faces = p->fudge;
    return NDICE_OK;
}

static ndice_status parse_plain_die(nd_operand *die, nd_parser *p, uint32_t offset)
{
    nd_lexer *lexer = &p->lexer;
    ND_TRY(nd_make_leaf(die, p, ND_NODE_DICE, offset));
    nd_node *node = die->node;
    node->dice.count = 1;
    if (nd_sees(lexer, "{"))
        return parse_weighted(node, p, ND_SPELLING_LISTED);
    if (nd_accept_front(lexer, "f"))
        return use_fudge(node, p);
    if (nd_accept(lexer, "%")) {
        node->dice.sides = 100;
        return NDICE_OK;
    }
    const size_t start = lexer->at;
    ND_TRY(nd_read_integer(&node->dice.sides, lexer, "the sides of a die, as in d6 or d{1,2,3}"));
    if (node->dice.sides == 0)
        return ND_FAIL_AT(lexer, start, NDICE_ERROR_INPUT,
                          "a die needs at least one side; for one that shows 0, write d{0}");
    return NDICE_OK;
}

static ndice_status parse_face(nd_operand *face, nd_parser *p)
{
    (void)nd_accept(&p->lexer, "+");
    return nd_parse_fixed(face, p, "a face");
}

/* A weight in brackets is a factor of the weight 1, which is made whole with the others. */
static ndice_status parse_run_weight(nd_operand *run, run_list *list, nd_parser *p)
{
    bool is_written = nd_accept(&p->lexer, ":");
    if (is_written && nd_sees(&p->lexer, "(")) {
        nd_operand factor;
        ND_TRY(nd_parse_fixed_bracket(&factor, p, "a weight"));
        run->node->factor = factor.node;
        run->nesting = ND_MAX(run->nesting, factor.nesting + 1);
        is_written = false;
    }
    nd_weight *weight = is_written ? NULL : list->one;
    if (!weight) {
        weight = nd_new_weight(p->storage);
        if (!weight)
            return ND_OUT_OF_MEMORY(p->lexer.ctx);
        weight->next = list->weights;
        list->weights = weight;
    }
    if (is_written) {
        ND_TRY(nd_read_face_weight(weight->value, &p->lexer, &p->allowance));
    } else {
        mpq_set_ui(weight->value, 1, 1);
        list->one = weight;
    }
    run->node->weight = mpq_numref(weight->value);
    return NDICE_OK;
}

static ndice_status parse_run(run_list *list, nd_parser *p)
{
    const uint32_t offset = nd_token_offset(&p->lexer);
    nd_operand run;
    ND_TRY(parse_face(&run, p));
    if (nd_accept(&p->lexer, "..")) {
        nd_operand last;
        ND_TRY(parse_face(&last, p));
        ND_TRY(nd_join(&run, &last, p, ND_NODE_RUN, offset));
    } else {
        ND_TRY(nd_nest(&run, p, ND_NODE_RUN, offset));
    }
    ND_TRY(parse_run_weight(&run, list, p));
    nd_append(&list->runs, &run);
    return NDICE_OK;
}

static ndice_status parse_runs(nd_operand *die, nd_parser *p)
{
    const size_t start = p->lexer.at;
    const uint32_t offset = nd_token_offset(&p->lexer);
    run_list list = {0};
    ND_TRY(nd_open(p));
    do {
        ND_TRY(parse_run(&list, p));
    } while (nd_accept(&p->lexer, ","));
    ND_TRY(nd_close(p, "}", "',' or '}'"));
    ND_TRY(nd_make_whole(list.weights, &p->lexer, start, &p->allowance));
    *die = list.runs.first;
    return nd_nest(die, p, ND_NODE_FACES, offset);
}

static ndice_status parse_sides(nd_operand *die, nd_parser *p, size_t dice_start)
{
    const uint32_t offset = nd_token_offset(&p->lexer);
    ND_TRY(nd_parse_bracket(die, p));
    if (die->node->has_dice)
        return nd_refuse_rolled_sides(p, dice_start, die->start);
    return nd_nest(die, p, ND_NODE_SIDES, offset);
}

/* The operand becomes so many copies of what it was. */
static ndice_status copy(nd_operand *value, nd_parser *p, int64_t count, uint32_t offset)
{
    const nd_operand die = *value;
    ND_TRY(nd_make_constant(value, p, count, offset));
    return nd_join(value, &die, p, ND_NODE_COPIES, offset);
}

ndice_status nd_parse_dice(nd_operand *dice, nd_parser *p, int64_t count, uint32_t offset)
{
    nd_lexer *lexer = &p->lexer;
    const size_t start = dice->start;
    const size_t letter_at = lexer->at;
    (void)(nd_accept_front(lexer, "d") || nd_accept_front(lexer, "w"));
    const bool is_percent = nd_sees(lexer, "%");
    nd_operand die = {0};
    if (nd_sees(lexer, "("))
        ND_TRY(parse_sides(&die, p, start));
    else if (nd_sees(lexer, "{") && !nd_sees_plain_faces(lexer))
        ND_TRY(parse_runs(&die, p));
    else
        ND_TRY(parse_plain_die(&die, p, offset));
    if (is_percent)
        ND_TRY(nd_refuse_percent_die(lexer, letter_at));

    if (dice->node) {
        ND_TRY(nd_join(dice, &die, p, ND_NODE_COPIES, offset));
        dice->node->is_bracketed = true;
    } else {
        if (die.node->kind == ND_NODE_DICE)
            die.node->dice.count = count;
        else
            ND_TRY(copy(&die, p, count, offset));
        *dice = die;
    }
    dice->start = start;
    dice->form = ND_FORM_DICE;
    return NDICE_OK;
}

ndice_status nd_parse_trial(nd_node *node, nd_parser *p)
{
    return parse_weighted(node, p, ND_SPELLING_BINOM);
}

ndice_status nd_separate_dice(nd_operand *dice, nd_parser *p)
{
    nd_node *node = dice->node;
    if (node->kind != ND_NODE_DICE)
        return NDICE_OK;
    const int64_t count = node->dice.count;
    node->dice.count = 1;
    return copy(dice, p, count, node->offset);
}

static ndice_status parse_item(nd_siblings *items, nd_parser *p)
{
    const uint32_t offset = nd_token_offset(&p->lexer);
    nd_operand item;
    ND_TRY(nd_parse_expression(&item, p));
    if (nd_is_bare_dice(&item) && item.node->kind != ND_NODE_POOL)
        ND_TRY(nd_separate_dice(&item, p));
    else
        ND_TRY(copy(&item, p, 1, offset));
    if (item.node->child->has_dice && (items->last || nd_sees(&p->lexer, ",")))
        return ND_FAIL_AT(&p->lexer, item.start, NDICE_ERROR_INPUT,
                          "in a list of several items, a number of dice cannot hold dice; roll it "
                          "first, as in let(n=d4, [(n)d6,d8]kh1)");
    nd_append(items, &item);
    return NDICE_OK;
}

ndice_status nd_parse_list(nd_operand *out, nd_parser *p, uint32_t offset)
{
    const size_t start = p->lexer.at;
    nd_siblings items = {0};
    ND_TRY(nd_open(p));
    do {
        ND_TRY(parse_item(&items, p));
    } while (nd_accept(&p->lexer, ","));
    ND_TRY(nd_close(p, "]", "an operator, ',' or ']'"));
    *out = items.first;
    ND_TRY(nd_nest(out, p, ND_NODE_POOL, offset));
    out->start = start;
    out->form = ND_FORM_POOL;
    return NDICE_OK;
}
