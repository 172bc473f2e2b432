/* One step of the walk puts some dice of one group on one face.
 *
 * With r dice left, k of them show a face of weight w in C(r,k) w^k ways, and k cards in C(w,k).
 * Each state keeps a trail to one of its partial rolls, which stands for its class at the end.
 */
#include "dist/pools/walk.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/pools/replay.h"
#include "dist/pools/translate.h"

enum {
    TERM_WORDS = 2,         /* a state is its term, and then the dice left in each group */
    MOST_SETTLED = 1 << 16, /* classes that wait to be merged with later ones */
    WORK_TO_REPORT = 1 << 11,
    CACHED_STATES = 1 << 16, /* beyond these, each move misses the processor's cache */
    SHALLOW = 4              /* dice read, below which the direction does not matter */
};

static const double PAIR_NS = 4;
static const double MISS_NS = 200;
static const double NEW_BYTE_NS = 0.75; /* to fault in and fill what is admitted */
static const double FIRST_TERM_BYTES = 1 << 16;

/* Dice on a face, after those of an earlier step. Step 0 is the start. */
typedef struct {
    size_t earlier;
    size_t pool;
    nd_like_dice dice;
} trail_step;

typedef struct {
    mpz_t ways;
    size_t trail;
} state_value;

typedef struct {
    nd_term_store terms;
    nd_tuples keys;
    state_value *values;
    size_t capacity;
    size_t initialised;
} layer;

typedef struct {
    size_t rows_left;
    mpz_t weight_left;
} group_state;

/* An open state, by what decides the ways of its moves. */
typedef struct {
    int64_t left;  /* in the group of the step */
    int64_t limit; /* on the dice that are placed one by one; no term reads those beyond */
    int64_t state;
} open_state;

/* The open states that agree in `left` and `limit`. */
typedef struct {
    size_t first;
    size_t end;
    mpz_t ways;   /* to put the present number of dice on the face */
    mpz_t others; /* to put that number or more there, and the rest beyond */
} bucket;

typedef struct {
    const nd_walk_job *job;
    nd_evaluator *evaluator;
    layer layers[3];
    layer *from;
    layer *to;
    layer *settled; /* its keys are terms alone */
    bool ascends;
    int64_t depths[ND_MOST_POOLS];
    int64_t far_faces[ND_MOST_POOLS];
    group_state *groups;
    int64_t *key;
    trail_step *trail;
    size_t trail_count;
    size_t trail_capacity;
    open_state *open;
    size_t open_capacity;
    bucket *buckets;
    size_t bucket_count; /* that are initialised */
    size_t bucket_capacity;
    nd_like_dice *runs;
    size_t run_capacity;
    mpz_t weight; /* of the faces of the step */
    mpz_t scratch;
    nd_recording recording;
    size_t moves; /* since the last report */
    double bytes; /* that it has been admitted for */
} walk;

void nd_ways_to_take(mpz_t ways, const mpz_t weight, int64_t count, bool is_deck)
{
    if (is_deck)
        mpz_bin_uiui(ways, mpz_get_ui(weight), (uint64_t)count);
    else
        mpz_pow_ui(ways, weight, (uint64_t)count);
}

/* ---- Work and memory ---- */

static double count_bytes(const walk *self)
{
    return nd_integer_bytes(self->job->bits) + ND_ALLOCATION_BYTES + 16;
}

/* Any array may double before the next report, and so may the counts. */
static ndice_status admit(walk *self, double more_bytes)
{
    double bytes = more_bytes + (double)(self->trail_capacity * sizeof *self->trail +
                                         self->open_capacity * sizeof *self->open +
                                         self->bucket_capacity * sizeof *self->buckets);
    double counts = 2 * (double)self->bucket_count + ND_PRODUCT_PEAK;
    for (size_t i = 0; i < ND_LENGTH(self->layers); i++) {
        const layer *one = &self->layers[i];
        bytes += nd_term_store_bytes(&one->terms) + nd_tuples_held_bytes(&one->keys) +
                 (double)(one->capacity * sizeof *one->values);
        counts += (double)one->capacity;
    }
    bytes = ceil(2 * bytes + counts * count_bytes(self));
    if (bytes <= self->bytes)
        return NDICE_OK;
    ND_TRY(nd_admit_work((nd_cost){0, bytes - self->bytes}, self->evaluator));
    const double more = bytes - self->bytes;
    self->evaluator->bytes += more;
    self->bytes = bytes;
    return nd_count_work(NEW_BYTE_NS * more, self->evaluator);
}

static ndice_status report(walk *self)
{
    const double limbs = nd_limbs_for(self->job->bits / 2);
    double work = (double)self->moves * (ND_MOVE_NS / 2 + nd_product_ns(limbs, limbs / 2) +
                                         (double)self->job->group_count);
    if (ND_MAX(self->to->keys.count, self->from->keys.count) > CACHED_STATES)
        work += (double)self->moves * MISS_NS;
    self->moves = 0;
    for (size_t i = 0; i < ND_LENGTH(self->layers); i++) {
        nd_term_store *terms = &self->layers[i].terms;
        if (terms->failed)
            return NDICE_ERROR_MEMORY;
        work += PAIR_NS * (double)terms->work;
        terms->work = 0;
    }
    ND_TRY(admit(self, 0));
    return nd_count_work(work, self->evaluator);
}

/* A move is charged for half the total's limbs, even while the counts are shorter. */
static ndice_status count_move(walk *self, const layer *to, size_t limbs)
{
    limbs = ND_MAX(limbs, (size_t)self->job->bits / 2 / GMP_NUMB_BITS);
    return ++self->moves * (limbs + 1) + to->terms.work < WORK_TO_REPORT ? NDICE_OK : report(self);
}

/* ---- States ---- */

static nd_walk_term term_of(const int64_t *key)
{
    return (nd_walk_term){key[0], key[1]};
}

/* The value of the state with self->key. If it is new, it has no ways and no trail. */
static ndice_status find_state(state_value **value, bool *is_new, walk *self, layer *in,
                               size_t width)
{
    const size_t known = in->keys.count;
    if (known == in->capacity) {
        ND_TRY(admit(self, (double)known * count_bytes(self) / 2));
        state_value *values = nd_grow(in->values, &in->capacity, known + 1, sizeof *values);
        if (!values)
            return NDICE_ERROR_MEMORY;
        in->values = values;
    }
    int64_t state = 0;
    ND_TRY(nd_tuples_intern(&state, &in->keys, self->key, width));
    *value = &in->values[state];
    *is_new = in->keys.count > known;
    if (*is_new && known == in->initialised)
        mpz_init(in->values[in->initialised++].ways);
    else if (*is_new)
        mpz_set_ui((*value)->ways, 0);
    return NDICE_OK;
}

static ndice_status extend_trail(size_t *trail, walk *self, const nd_placing *placing)
{
    if (placing->dice == 0 && self->trail_count > 0)
        return NDICE_OK;
    trail_step *steps =
        nd_grow(self->trail, &self->trail_capacity, self->trail_count + 1, sizeof *steps);
    if (!steps)
        return NDICE_ERROR_MEMORY;
    self->trail = steps;
    steps[self->trail_count] = (trail_step){*trail, placing->pool, {placing->face, placing->dice}};
    *trail = self->trail_count++;
    return NDICE_OK;
}

static void clear_layer(layer *one)
{
    nd_tuples_clear(&one->keys);
    nd_term_store_reset(&one->terms);
}

/* ---- Classes ---- */

static void reverse(nd_like_dice *runs, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const nd_like_dice first = runs[i];
        runs[i] = runs[count - 1 - i];
        runs[count - 1 - i] = first;
    }
}

/* No term reads the dice that a trail leaves unplaced, so they may all show the last face. */
static ndice_status visit_class(walk *self, const state_value *class)
{
    const nd_walk_job *job = self->job;
    size_t steps = job->pool_count;
    for (size_t at = class->trail; at > 0; at = self->trail[at].earlier)
        steps++;
    nd_like_dice *runs = nd_grow(self->runs, &self->run_capacity, steps, sizeof *runs);
    if (!runs)
        return NDICE_ERROR_MEMORY;
    self->runs = runs;
    nd_hand hands[ND_MOST_POOLS];
    for (size_t pool = 0; pool < job->pool_count; pool++) {
        size_t count = 1;
        runs[0] = (nd_like_dice){self->far_faces[pool], job->pools[pool].dice};
        for (size_t at = class->trail; at > 0; at = self->trail[at].earlier) {
            if (self->trail[at].pool == pool) {
                runs[count++] = self->trail[at].dice;
                runs[0].count -= self->trail[at].dice.count;
            }
        }
        if (!self->ascends)
            reverse(runs, count);
        hands[pool] = (nd_hand){runs, count, job->pools[pool].kept};
        runs += count;
    }
    ND_TRY(nd_count_work((double)(steps * job->pool_count) * PAIR_NS, self->evaluator));
    nd_record_class(&self->recording, job, hands, class->ways);
    return job->visit(job->data, hands, class->ways);
}

static ndice_status visit_settled(walk *self)
{
    ND_TRY(report(self));
    for (size_t i = 0; i < self->settled->keys.count; i++)
        ND_TRY(visit_class(self, &self->settled->values[i]));
    clear_layer(self->settled);
    return NDICE_OK;
}

/* The dice that a state has left may fall anywhere beyond the faces that are done. */
static ndice_status settle(walk *self, const nd_placing *move, int64_t state)
{
    const int64_t *key = nd_tuple_values(&self->from->keys, state);
    state_value *old = &self->from->values[state];
    for (size_t g = 0; g < self->job->group_count; g++) {
        if (key[TERM_WORDS + g] > 0) {
            nd_ways_to_take(self->scratch, self->groups[g].weight_left, key[TERM_WORDS + g],
                            self->job->groups[g].is_deck);
            mpz_mul(old->ways, old->ways, self->scratch);
        }
    }
    const nd_walk_term term = nd_term_after(move, term_of(key));
    self->key[0] = term.node;
    self->key[1] = term.offset;
    state_value *class = NULL;
    bool is_new = false;
    ND_TRY(find_state(&class, &is_new, self, self->settled, TERM_WORDS));
    class->trail = is_new ? old->trail : class->trail;
    mpz_add(class->ways, class->ways, old->ways);
    return count_move(self, self->settled, mpz_size(old->ways));
}

/* Settles the states whose terms read no more dice, and lists the others. */
static ndice_status sort_out(size_t *open_count, walk *self)
{
    const layer *from = self->from;
    open_state *open = nd_grow(self->open, &self->open_capacity, from->keys.count, sizeof *open);
    if (!open)
        return NDICE_ERROR_MEMORY;
    self->open = open;
    *open_count = 0;
    const nd_placing move = {.from = &self->from->terms, .to = &self->settled->terms};
    nd_placing_begin(&move);
    for (int64_t state = 0; state < (int64_t)from->keys.count; state++) {
        if (from->terms.facts[nd_tuple_values(&from->keys, state)[0]].is_open)
            open[(*open_count)++].state = state;
        else
            ND_TRY(settle(self, &move, state));
        if (self->settled->keys.count >= MOST_SETTLED) {
            ND_TRY(visit_settled(self));
            nd_placing_begin(&move);
        }
    }
    return NDICE_OK;
}

/* ---- Faces ---- */

static size_t next_row(const walk *self, size_t group)
{
    const size_t left = self->groups[group].rows_left;
    return self->ascends ? self->job->groups[group].die->rows.length - left : left - 1;
}

static int64_t next_face(const walk *self, size_t group)
{
    return self->job->groups[group].die->rows.outcomes[next_row(self, group)];
}

/* Some group must have a face left. */
static size_t next_group(const walk *self)
{
    size_t best = SIZE_MAX;
    for (size_t g = 0; g < self->job->group_count; g++)
        if (self->groups[g].rows_left > 0 &&
            (best == SIZE_MAX || (self->ascends ? next_face(self, g) < next_face(self, best)
                                                : next_face(self, g) > next_face(self, best))))
            best = g;
    return best;
}

static void note_faces_left(nd_term_store *terms, const walk *self)
{
    const nd_walk_job *job = self->job;
    terms->ascends = self->ascends;
    for (size_t pool = 0; pool < job->pool_count; pool++)
        terms->left[pool] = (nd_faces_left){self->far_faces[pool], self->far_faces[pool]};
    for (size_t g = 0; g < job->group_count; g++) {
        nd_faces_left *left = &terms->left[job->groups[g].pool];
        const int64_t face = self->groups[g].rows_left > 0 ? next_face(self, g) : left->low;
        *left = (nd_faces_left){ND_MIN(left->low, face), ND_MAX(left->high, face)};
    }
}

/* ---- A step ---- */

static int compare_open(const void *first, const void *second)
{
    const open_state *a = first;
    const open_state *b = second;
    if (a->left != b->left)
        return ND_COMPARE(a->left, b->left);
    return a->limit != b->limit ? ND_COMPARE(a->limit, b->limit) : ND_COMPARE(a->state, b->state);
}

static ndice_status add_bucket(walk *self, size_t index, size_t first, size_t end)
{
    if (index == self->bucket_count) {
        ND_TRY(admit(self, count_bytes(self)));
        bucket *all = nd_grow(self->buckets, &self->bucket_capacity, index + 1, sizeof *all);
        if (!all)
            return NDICE_ERROR_MEMORY;
        self->buckets = all;
        mpz_inits(all[index].ways, all[index].others, NULL);
        self->bucket_count++;
    }
    self->buckets[index].first = first;
    self->buckets[index].end = end;
    return NDICE_OK;
}

static ndice_status fill_buckets(size_t *count, walk *self, size_t group, size_t open_count)
{
    const nd_walk_job *job = self->job;
    const size_t pool = job->groups[group].pool;
    open_state *open = self->open;
    double moves = 0;
    for (size_t i = 0; i < open_count; i++) {
        const int64_t *left = nd_tuple_values(&self->from->keys, open[i].state) + TERM_WORDS;
        int64_t unread = job->pools[pool].dice - self->depths[pool];
        for (size_t g = 0; g < job->group_count; g++)
            unread -= job->groups[g].pool == pool ? left[g] : 0;
        open[i].left = left[group];
        open[i].limit = ND_MIN(ND_MAX(-unread, 0), left[group]);
        moves += (double)open[i].limit + 1;
    }
    if (moves > WORK_TO_REPORT)
        ND_TRY(nd_admit_work((nd_cost){moves * ND_MOVE_NS / 2, 0}, self->evaluator));
    qsort(open, open_count, sizeof *open, compare_open);
    *count = 0;
    for (size_t first = 0, end = 0; first < open_count; first = end) {
        while (end < open_count && open[end].left == open[first].left &&
               open[end].limit == open[first].limit)
            end++;
        ND_TRY(add_bucket(self, (*count)++, first, end));
    }
    return nd_count_work((double)open_count * ND_ROW_NS, self->evaluator);
}

static ndice_status move_states(walk *self, const bucket *states, size_t group, int64_t left,
                                const nd_placing *placing, const mpz_t ways)
{
    const size_t width = TERM_WORDS + self->job->group_count;
    for (size_t i = states->first; i < states->end; i++) {
        const int64_t *key = nd_tuple_values(&self->from->keys, self->open[i].state);
        const state_value *old = &self->from->values[self->open[i].state];
        const nd_walk_term term = nd_term_after(placing, term_of(key));
        self->key[0] = term.node;
        self->key[1] = term.offset;
        for (size_t word = TERM_WORDS; word < width; word++)
            self->key[word] = key[word];
        self->key[TERM_WORDS + group] = left;
        state_value *value = NULL;
        bool is_new = false;
        ND_TRY(find_state(&value, &is_new, self, self->to, width));
        if (is_new) {
            value->trail = old->trail;
            ND_TRY(extend_trail(&value->trail, self, placing));
        }
        mpz_addmul(value->ways, old->ways, ways);
        ND_TRY(count_move(self, self->to, mpz_size(value->ways)));
    }
    return NDICE_OK;
}

/* Called with 0, 1, 2 ... dice in turn. At the limit, every greater number makes the same move. */
static ndice_status move_bucket(walk *self, bucket *states, size_t group, const mpz_t weight,
                                const nd_placing *placing)
{
    const open_state *like = &self->open[states->first];
    const int64_t dice = placing->dice;
    const int64_t left = like->left - dice;
    const bool is_deck = self->job->groups[group].is_deck;
    const bool lumps = like->limit < like->left;
    mpz_srcptr beyond = self->groups[group].weight_left;
    if (dice == 0) {
        mpz_set_ui(states->ways, 1);
        mpz_add(self->scratch, beyond, weight);
        if (lumps)
            nd_ways_to_take(states->others, self->scratch, like->left, is_deck);
    } else {
        mpz_mul_ui(states->ways, states->ways,
                   is_deck ? mpz_get_ui(weight) - (uint64_t)dice + 1 : (uint64_t)left + 1);
        mpz_divexact_ui(states->ways, states->ways, (uint64_t)dice);
        if (!is_deck && mpz_cmp_ui(weight, 1) != 0)
            mpz_mul(states->ways, states->ways, weight);
    }
    ND_TRY(count_move(self, self->to, mpz_size(lumps ? states->others : states->ways)));
    if (lumps && dice == like->limit)
        return move_states(self, states, group, 0, placing, states->others);
    if (is_deck ? mpz_cmp_ui(beyond, (uint64_t)left) < 0 : left > 0 && mpz_sgn(beyond) == 0)
        return NDICE_OK;
    if (lumps) {
        nd_ways_to_take(self->scratch, beyond, left, is_deck);
        mpz_submul(states->others, states->ways, self->scratch);
    }
    return move_states(self, states, group, left, placing, states->ways);
}

/* The group's next face, and those after it that no term tells from it, count as one. */
static ndice_status take_faces(walk *self, size_t g)
{
    const nd_walk_group *group = &self->job->groups[g];
    group_state *state = &self->groups[g];
    const nd_faces_left alike = nd_faces_alike(&self->from->terms, group->pool, next_face(self, g));
    mpz_set_ui(self->weight, 0);
    do {
        mpz_add(self->weight, self->weight, group->die->rows.counts[next_row(self, g)]);
        ND_TRY(nd_progress_add(self->evaluator->progress, ND_CALL_NS));
    } while (--state->rows_left > 0 && next_face(self, g) >= alike.low &&
             next_face(self, g) <= alike.high);
    mpz_sub(state->weight_left, state->weight_left, self->weight);
    return NDICE_OK;
}

static ndice_status step(walk *self, size_t open_count)
{
    const size_t g = next_group(self);
    const nd_walk_group *group = &self->job->groups[g];
    mpz_srcptr weight = self->weight;
    nd_placing placing = {&self->from->terms, &self->to->terms, group->pool, next_face(self, g), 0};
    ND_TRY(take_faces(self, g));
    clear_layer(self->to);
    note_faces_left(&self->to->terms, self);
    size_t count = 0;
    ND_TRY(fill_buckets(&count, self, g, open_count));
    for (bool goes_on = true; goes_on; placing.dice++) {
        nd_placing_begin(&placing);
        goes_on = false;
        for (size_t i = count;
             i-- > 0 && self->open[self->buckets[i].first].left >= placing.dice;) {
            const int64_t limit = self->open[self->buckets[i].first].limit;
            if (limit >= placing.dice)
                ND_TRY(move_bucket(self, &self->buckets[i], g, weight, &placing));
            goes_on |= limit > placing.dice;
        }
        goes_on &= !group->is_deck || mpz_cmp_ui(weight, (uint64_t)placing.dice) > 0;
    }
    layer *done = self->from;
    self->from = self->to;
    self->to = done;
    return report(self);
}

/* ---- The whole walk ---- */

/* Each attempt that runs out of room is followed by one with twice as much, once that is admitted.
 */
static ndice_status translate_body(nd_walk_term *term, walk *self, nd_term_store *store)
{
    const nd_walk_job *job = self->job;
    store->most_bytes = fmax(store->most_bytes, FIRST_TERM_BYTES);
    for (;;) {
        size_t slots[ND_MOST_POOLS];
        nd_walk_term dice[ND_MOST_POOLS];
        for (size_t pool = 0; pool < job->pool_count; pool++) {
            slots[pool] = job->pools[pool].slot;
            dice[pool] = nd_term_of_pool(store, pool, job->pools[pool].dice, job->pools[pool].kept);
        }
        *term = nd_term_of_body(store, job->body, slots, dice, job->pool_count, self->evaluator);
        ND_TRY(report(self));
        if (!nd_term_store_is_full(store))
            return admit(self, nd_term_store_bytes(store));
        store->most_bytes *= 2;
        ND_TRY(admit(self, store->most_bytes));
        nd_term_store_reset(store);
    }
}

/* Makes the first state for one direction, and finds the dice that its term reads or waits for.
 * The term is moved to a store of its own, which leaves behind those that it does not use. */
static ndice_status start_term(double *depth, walk *self, bool ascends)
{
    const nd_walk_job *job = self->job;
    self->ascends = ascends;
    for (size_t pool = 0; pool < job->pool_count; pool++)
        self->far_faces[pool] = ascends ? -NDICE_MAX_OUTCOME : NDICE_MAX_OUTCOME;
    for (size_t g = 0; g < job->group_count; g++) {
        const ndice_dist *die = job->groups[g].die;
        int64_t *far = &self->far_faces[job->groups[g].pool];
        *far = ascends ? ND_MAX(*far, nd_dist_highest(die)) : ND_MIN(*far, nd_dist_lowest(die));
    }
    for (size_t i = 0; i < ND_LENGTH(self->layers); i++) {
        clear_layer(&self->layers[i]);
        note_faces_left(&self->layers[i].terms, self);
    }
    const nd_placing move = {.from = &self->to->terms, .to = &self->from->terms};
    nd_walk_term term = {0};
    ND_TRY(translate_body(&term, self, move.from));
    nd_placing_begin(&move);
    term = nd_term_after(&move, term);
    self->key[0] = term.node;
    self->key[1] = term.offset;
    *depth = nd_term_store_wait(move.to);
    for (size_t pool = 0; pool < job->pool_count; pool++) {
        self->depths[pool] = nd_term_store_depth(move.to, pool);
        *depth += (double)self->depths[pool];
    }
    return NDICE_OK;
}

static ndice_status start(walk *self)
{
    const nd_walk_job *job = self->job;
    for (size_t g = 0; g < job->group_count; g++) {
        self->groups[g].rows_left = job->groups[g].die->rows.length;
        mpz_set(self->groups[g].weight_left, job->groups[g].die->total);
        self->key[TERM_WORDS + g] = job->groups[g].count;
    }
    double from_top = 0;
    double from_bottom = 0;
    ND_TRY(start_term(&from_top, self, false));
    if (from_top > SHALLOW * (double)job->pool_count)
        ND_TRY(start_term(&from_bottom, self, true));
    if (from_bottom > from_top)
        ND_TRY(start_term(&from_top, self, false));
    ND_TRY(report(self));
    state_value *first = NULL;
    bool is_new = false;
    ND_TRY(find_state(&first, &is_new, self, self->from, TERM_WORDS + job->group_count));
    mpz_set_ui(first->ways, 1);
    return extend_trail(&first->trail, self, &(nd_placing){0});
}

static ndice_status run(walk *self)
{
    ND_TRY(start(self));
    nd_prolong_doubt(self->evaluator);
    bool is_done = false;
    if (self->job->may_recur)
        ND_TRY(nd_replay_walk(&is_done, &self->recording, self->job, &self->from->terms,
                              term_of(self->key), self->evaluator));
    if (is_done)
        return NDICE_OK;
    for (;;) {
        size_t open_count = 0;
        ND_TRY(sort_out(&open_count, self));
        if (open_count == 0)
            return visit_settled(self);
        ND_TRY(step(self, open_count));
    }
}

static void release(walk *self)
{
    for (size_t i = 0; i < ND_LENGTH(self->layers); i++) {
        layer *one = &self->layers[i];
        nd_term_store_release(&one->terms);
        nd_tuples_release(&one->keys);
        for (size_t state = 0; state < one->initialised; state++)
            mpz_clear(one->values[state].ways);
        free(one->values);
    }
    for (size_t i = 0; i < self->bucket_count; i++)
        mpz_clears(self->buckets[i].ways, self->buckets[i].others, NULL);
    for (size_t g = 0; self->groups && g < self->job->group_count; g++)
        mpz_clear(self->groups[g].weight_left);
    mpz_clears(self->weight, self->scratch, NULL);
    free(self->groups);
    free(self->key);
    free(self->trail);
    free(self->open);
    free(self->buckets);
    free(self->runs);
    self->evaluator->bytes -= self->bytes;
    free(self);
}

ndice_status nd_walk_classes(const nd_walk_job *job, nd_evaluator *evaluator)
{
    walk *self = malloc(sizeof *self);
    if (!self)
        return NDICE_ERROR_MEMORY;
    *self = (walk){.job = job,
                   .evaluator = evaluator,
                   .from = &self->layers[0],
                   .to = &self->layers[1],
                   .settled = &self->layers[2],
                   .groups = nd_allocate(job->group_count, sizeof *self->groups),
                   .key = nd_allocate(TERM_WORDS + job->group_count, sizeof *self->key)};
    mpz_inits(self->weight, self->scratch, NULL);
    for (size_t g = 0; self->groups && g < job->group_count; g++)
        mpz_init(self->groups[g].weight_left);
    ndice_status status = self->groups && self->key ? run(self) : NDICE_ERROR_MEMORY;
    status = nd_end_recording(&self->recording, status, evaluator);
    release(self);
    return status;
}
