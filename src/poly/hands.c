/* Takes a deck's faces in ascending order. One of w copies adds C(w, k) times the hands of j - k
 * cards to those of j. The larger hands go first, so that it works in place. */
#include "poly/hands.h"

#include <stdlib.h>

#include "poly/sum.h"
#include "poly/tally.h"

/* The hands of one size, from the faces so far. */
typedef struct {
    uint64_t least; /* their least sum, modulo 2^64 */
    nd_tally tally;
    mp_limb_t *counts; /* if dense */
    size_t rows;
} layer;

typedef struct {
    const nd_die *deck;
    uint64_t fewest;
    uint64_t most;
    uint64_t taken; /* cards so far */
    uint64_t left;
    size_t width; /* of a dense count; 0 for tallies */
    layer *layers;
    mpz_t ways;
    nd_progress *progress;
} walk;

static double pass_ns(double rows, double width, double ways_limbs, bool is_dense)
{
    const double adding = ND_ADD_NS_PER_LIMB * width * ways_limbs;
    return ND_ROW_NS + rows * (is_dense ? adding : ND_ROW_NS + ND_TALLY_NS + adding);
}

static nd_cost cost_by(nd_hands_extent hands, bool is_dense)
{
    const double bits = nd_hands_bits(hands);
    const double width = nd_limbs_for(bits);
    const double copies = hands.cards / hands.faces;
    const double ways_limbs = nd_limbs_for(fmin(bits, copies));
    const double passes = hands.most * fmin(hands.cards, hands.faces * hands.most);
    /* A layer grows from nothing, and is on average needed for half of the walk. */
    const double share = 0.25;
    if (is_dense)
        return (nd_cost){passes * pass_ns(share * (hands.span + 1), width, ways_limbs, true),
                         (hands.most + 1) * sizeof(layer) +
                             (hands.span + 1) *
                                 ((hands.most + 1) * sizeof(mp_limb_t) * width +
                                  2 * ND_ROW_BYTES * (hands.is_single ? 1 : hands.most + 1))};
    /* A tally meets each multiset once. For one size, the last face has no choice. */
    const double free_faces = fmax(hands.faces - hands.is_single, 1);
    const double multisets =
        (1 + hands.is_single) * exp2(fmin(free_faces * log2(hands.cards / free_faces + 1),
                                          nd_log2_choose(hands.most, free_faces)));
    const double rows = nd_hands_rows(hands);
    const double held = fmin(multisets, (hands.most + 1) * rows);
    return (nd_cost){passes * ND_ROW_NS +
                         pass_ns(fmin(multisets, share * passes * rows), width, ways_limbs, false),
                     (hands.most + 1) * sizeof(layer) + nd_table_bytes(held, bits) +
                         held * ND_TALLY_ROW_BYTES};
}

static bool prefers_dense(nd_hands_extent hands)
{
    return nd_price(cost_by(hands, true)) < nd_price(cost_by(hands, false));
}

nd_cost nd_hands_cost(nd_hands_extent hands)
{
    return cost_by(hands, prefers_dense(hands));
}

static ndice_status open_layer(walk *self, uint64_t size, uint64_t least)
{
    layer *opened = &self->layers[size];
    opened->least = least;
    if (self->width == 0)
        return NDICE_OK;
    opened->counts =
        calloc((size_t)nd_deck_span(self->deck, size) + 1, self->width * sizeof(mp_limb_t));
    return opened->counts ? NDICE_OK : NDICE_ERROR_MEMORY;
}

static void close_layer(layer *closed)
{
    nd_tally_release(&closed->tally);
    free(closed->counts);
    closed->counts = NULL;
}

/* The products fit their rows, so the limbs that are cut off the last are 0, and nothing carries.
 */
static ndice_status add_layer(walk *self, layer *to, const layer *from, uint64_t shift)
{
    const size_t width = self->width;
    const nd_poly *sparse = &from->tally.rows;
    for (size_t row = 0; row < sparse->length; row++)
        nd_tally_add_product(&to->tally, sparse->outcomes[row] + (int64_t)shift,
                             sparse->counts[row], self->ways);
    if (to->tally.failed)
        return NDICE_ERROR_MEMORY;
    const size_t ways_limbs = mpz_size(self->ways);
    if (width == 0)
        return nd_progress_add(self->progress,
                               pass_ns((double)sparse->length, (double)mpz_size(sparse->counts[0]),
                                       (double)ways_limbs, false));
    for (size_t limb = 0; limb < ways_limbs; limb++) {
        mp_limb_t *target = to->counts + shift * width + limb;
        const mp_size_t length = (mp_size_t)(from->rows * width - limb);
        const mp_limb_t factor = mpz_getlimbn(self->ways, (mp_size_t)limb);
        if (factor == 1)
            mpn_add_n(target, target, from->counts, length);
        else
            mpn_addmul_1(target, from->counts, length, factor);
    }
    to->rows = ND_MAX(to->rows, shift + from->rows);
    return nd_progress_add(self->progress,
                           pass_ns((double)from->rows, (double)width, (double)ways_limbs, true));
}

/* The smallest hand that the cards left can still make large enough. */
static uint64_t smallest_needed(const walk *self)
{
    return self->fewest - ND_MIN(self->fewest, self->left);
}

static ndice_status add_face(walk *self, uint64_t face, uint64_t copies)
{
    const uint64_t smallest = smallest_needed(self);
    const uint64_t largest = ND_MIN(self->taken, self->most);
    self->taken += copies;
    self->left -= copies;
    const uint64_t first = ND_MAX(smallest_needed(self), 1);
    for (uint64_t size = ND_MIN(self->taken, self->most); size >= first; size--) {
        layer *to = &self->layers[size];
        if (size > largest)
            ND_TRY(open_layer(self, size, self->layers[largest].least + (size - largest) * face));
        const uint64_t fewest = size > largest ? size - largest : 1;
        mpz_bin_uiui(self->ways, copies, fewest);
        for (uint64_t k = fewest; k <= ND_MIN(copies, size - smallest); k++) {
            const layer *from = &self->layers[size - k];
            ND_TRY(add_layer(self, to, from, from->least + k * face - to->least));
            mpz_mul_ui(self->ways, self->ways, copies - k);
            mpz_divexact_ui(self->ways, self->ways, k + 1);
        }
    }
    for (uint64_t size = smallest; size < smallest_needed(self); size++)
        close_layer(&self->layers[size]);
    return NDICE_OK;
}

static ndice_status run_walk(nd_poly *out, walk *self)
{
    layer *empty = &self->layers[0];
    ND_TRY(open_layer(self, 0, 0));
    if (self->width > 0)
        empty->counts[empty->rows++] = 1;
    else
        nd_tally_add_product(&empty->tally, 0, self->ways, self->ways);
    if (empty->tally.failed)
        return NDICE_ERROR_MEMORY;
    const nd_run *runs = self->deck->runs;
    for (const nd_run *run = runs; run < runs + self->deck->run_count; run++)
        for (uint64_t face = (uint64_t)run->first; face <= (uint64_t)run->last; face++)
            ND_TRY(add_face(self, face, mpz_get_ui(run->weight)));
    for (uint64_t size = self->fewest; size <= self->most; size++, out++) {
        layer *done = &self->layers[size];
        mp_limb_t *counts = done->counts;
        done->counts = NULL;
        ND_TRY(counts ? nd_poly_from_slab(out, counts, done->rows, self->width)
                      : nd_tally_finish(out, &done->tally));
    }
    return NDICE_OK;
}

ndice_status nd_hands(nd_poly *out, const nd_die *deck, uint64_t fewest, uint64_t most,
                      nd_progress *progress)
{
    const nd_hands_extent hands = nd_hands_extent_of(deck, fewest, most);
    walk self = {.deck = deck,
                 .fewest = fewest,
                 .most = most,
                 .left = nd_deck_cards(deck),
                 .width = prefers_dense(hands) ? (size_t)nd_limbs_for(nd_hands_bits(hands)) : 0,
                 .layers = calloc(most + 1, sizeof(layer)),
                 .progress = progress};
    if (!self.layers)
        return NDICE_ERROR_MEMORY;
    mpz_init_set_ui(self.ways, 1);
    const ndice_status status = run_walk(out, &self);
    mpz_clear(self.ways);
    for (uint64_t size = 0; size <= most; size++)
        close_layer(&self.layers[size]);
    free(self.layers);
    return status;
}
