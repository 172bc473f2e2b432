/* The sum of a draw. A deck of two kinds of card is an urn, which has far faster routes. */
#include "base/integers.h"
#include "graph/graph.h"

typedef struct {
    int64_t faces[2];
    nd_int128 copies[2];
} two_kinds;

/* The faces first..last, each of so many copies, by whether they stand in a relation to a value. */
static void sort_faces(two_kinds *kinds, int64_t first, int64_t last, uint64_t copies,
                       nd_relation relation, int64_t value)
{
    const nd_int128 faces = (nd_int128)last - first + 1;
    const nd_int128 below = ND_MAX(ND_MIN((nd_int128)value - first, faces), 0);
    const nd_int128 equal = first <= value && value <= last;
    const nd_int128 by_order[] = {below, equal, faces - below - equal};
    for (int order = -1; order <= 1; order++)
        kinds->copies[nd_relation_holds(relation, order)] += by_order[order + 1] * copies;
}

/* False unless it is a die of two faces, or a die that is compared with a constant. */
static bool has_two_kinds(two_kinds *kinds, const nd_vertex *deck)
{
    const bool is_scored = deck->kind == ND_COMPARISON && deck->operands[1]->kind == ND_CONSTANT;
    const nd_vertex *die = is_scored ? deck->operands[0] : deck;
    const nd_die *faces = die->kind == ND_DIE ? die->die.faces : NULL;
    if (die->kind != ND_DIE || (!is_scored && (!faces || nd_die_face_count(faces) != 2)))
        return false;
    *kinds = (two_kinds){
        .faces = {is_scored ? 0 : nd_die_lowest(faces), is_scored ? 1 : nd_die_highest(faces)}};
    const nd_relation relation = is_scored ? deck->relation : ND_EQUAL;
    const int64_t value = is_scored ? deck->operands[1]->constant : kinds->faces[1];
    if (!faces)
        sort_faces(kinds, 1, die->die.sides, 1, relation, value);
    for (size_t i = 0; faces && i < faces->run_count; i++) {
        const nd_run *run = &faces->runs[i];
        if (!mpz_fits_slong_p(run->weight) || !nd_is_outcome(kinds->copies[0] + kinds->copies[1]))
            return false;
        sort_faces(kinds, run->first, run->last, mpz_get_ui(run->weight), relation, value);
    }
    return nd_is_outcome(kinds->copies[0] + kinds->copies[1]);
}

const nd_vertex *nd_graph_add_draw(nd_graph *graph, const nd_vertex *deck, const nd_vertex *count,
                                   uint32_t offset)
{
    two_kinds kinds;
    const nd_vertex model = {.kind = ND_DRAW, .offset = offset};
    if (!deck || !count || count->kind != ND_CONSTANT || !has_two_kinds(&kinds, deck))
        return nd_graph_add_binary(graph, model, deck, count);
    const nd_int128 drawn = count->constant;
    const nd_int128 cards = kinds.copies[0] + kinds.copies[1];
    const nd_int128 gap = (nd_int128)kinds.faces[1] - kinds.faces[0];
    const nd_int128 least = drawn * kinds.faces[0];
    if (drawn < 1 || drawn > cards || !nd_is_outcome(least) || !nd_is_outcome(gap * drawn))
        return nd_graph_add_binary(graph, model, deck, count);
    const nd_vertex *arguments[] = {nd_graph_add_constant(graph, (int64_t)cards, offset),
                                    nd_graph_add_constant(graph, (int64_t)kinds.copies[1], offset),
                                    count};
    const nd_vertex *sum = nd_graph_add(
        graph, &(nd_vertex){ND_HYPERGEOM, offset, ND_LENGTH(arguments), .operands = arguments});
    if (gap != 1)
        sum = nd_graph_add_binary(graph, (nd_vertex){.kind = ND_MULTIPLE, .offset = offset}, sum,
                                  nd_graph_add_constant(graph, (int64_t)gap, offset));
    if (least != 0)
        sum = nd_graph_add_binary(graph, (nd_vertex){.kind = ND_SUM, .offset = offset}, sum,
                                  nd_graph_add_constant(graph, (int64_t)least, offset));
    return sum;
}
