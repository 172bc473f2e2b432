/* A record is a list of words. For each class it has the length and the limbs of its ways, and for
 * each pool the number of its runs and those runs. A length of 0 ends it. Records never move, since
 * a body may start other walks while one is replayed. */
#include "dist/pools/replay.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    MOST_WORDS = 1 << 14, /* of a key or of a record */
    MOST_BYTES = 1 << 21  /* of them all */
};

struct nd_walks {
    nd_tuples keys;
    int64_t **records; /* by the id of the key; NULL if there is none */
    size_t capacity;
    size_t bytes;
};

static void append(nd_recording *list, const void *words, size_t count)
{
    list->is_on &= list->count + count <= MOST_WORDS;
    if (!list->is_on)
        return;
    int64_t *all = nd_grow(list->words, &list->capacity, list->count + count, sizeof *all);
    list->is_on = all != NULL;
    list->lacked_memory = !all;
    if (!all)
        return;
    list->words = all;
    memcpy(all + list->count, words, count * sizeof *all);
    list->count += count;
}

static void append_word(nd_recording *list, int64_t word)
{
    append(list, &word, 1);
}

static void append_integer(nd_recording *list, const mpz_t positive)
{
    append_word(list, (int64_t)mpz_size(positive));
    append(list, mpz_limbs_read(positive), mpz_size(positive));
}

static void write_key(nd_recording *key, const nd_walk_job *job, const nd_term_store *store,
                      nd_walk_term term)
{
    const int64_t head[] = {term.node, store->ascends, (int64_t)job->pool_count,
                            (int64_t)job->group_count};
    append(key, head, ND_LENGTH(head));
    for (size_t g = 0; g < job->group_count; g++) {
        const nd_walk_group *group = &job->groups[g];
        const nd_poly *rows = &group->die->rows;
        const int64_t sizes[] = {(int64_t)group->pool, group->is_deck, group->count,
                                 (int64_t)rows->length};
        append(key, sizes, ND_LENGTH(sizes));
        append(key, rows->outcomes, rows->length);
        for (size_t row = 0; key->is_on && row < rows->length; row++)
            append_integer(key, rows->counts[row]);
    }
    for (int64_t node = 1; key->is_on && node < (int64_t)store->nodes.count; node++) {
        append_word(key, (int64_t)nd_tuple_width(&store->nodes, node));
        append(key, nd_tuple_values(&store->nodes, node), nd_tuple_width(&store->nodes, node));
    }
}

static ndice_status replay(const int64_t *record, const nd_walk_job *job)
{
    while (*record > 0) {
        mpz_t ways;
        mpz_roinit_n(ways, (const mp_limb_t *)record + 1, *record);
        record += 1 + *record;
        nd_hand hands[ND_MOST_POOLS];
        for (size_t pool = 0; pool < job->pool_count; pool++) {
            hands[pool] = (nd_hand){(const nd_like_dice *)(record + 1), (size_t)*record,
                                    job->pools[pool].kept};
            record += 1 + 2 * *record;
        }
        ND_TRY(job->visit(job->data, hands, ways));
    }
    return NDICE_OK;
}

static void hold(size_t bytes, nd_evaluator *evaluator)
{
    evaluator->walks->bytes += bytes;
    evaluator->bytes += (double)bytes;
}

static ndice_status find_walk(int64_t *id, const nd_recording *key, nd_evaluator *evaluator)
{
    struct nd_walks *walks = evaluator->walks;
    const size_t known = walks->keys.count;
    int64_t **records =
        (int64_t **)nd_grow((void *)walks->records, &walks->capacity, known + 1, sizeof *records);
    if (!records)
        return NDICE_ERROR_MEMORY;
    walks->records = records;
    records[known] = NULL;
    if (walks->bytes >= MOST_BYTES) {
        *id = nd_tuples_find(&walks->keys, key->words, key->count);
        return NDICE_OK;
    }
    ND_TRY(nd_tuples_intern(id, &walks->keys, key->words, key->count));
    if (walks->keys.count > known)
        hold((size_t)nd_tuples_bytes(1, key->count), evaluator);
    return NDICE_OK;
}

ndice_status nd_replay_walk(bool *is_done, nd_recording *recording, const nd_walk_job *job,
                            const nd_term_store *store, nd_walk_term term, nd_evaluator *evaluator)
{
    *is_done = false;
    if (!evaluator->walks)
        evaluator->walks = nd_allocate(1, sizeof *evaluator->walks);
    if (!evaluator->walks)
        return NDICE_ERROR_MEMORY;
    nd_recording key = {.is_on = true};
    write_key(&key, job, store, term);
    int64_t id = -1;
    const ndice_status status = key.is_on ? find_walk(&id, &key, evaluator) : NDICE_OK;
    free(key.words);
    if (key.lacked_memory)
        return NDICE_ERROR_MEMORY;
    if (status != NDICE_OK || id < 0)
        return status;
    const int64_t *record = evaluator->walks->records[id];
    *is_done = record != NULL;
    *recording = (nd_recording){.is_on = !record, .walk = id};
    return record ? replay(record, job) : NDICE_OK;
}

void nd_record_class(nd_recording *recording, const nd_walk_job *job, const nd_hand *hands,
                     const mpz_t ways)
{
    append_integer(recording, ways);
    for (size_t pool = 0; pool < job->pool_count; pool++) {
        append_word(recording, (int64_t)hands[pool].run_count);
        append(recording, hands[pool].runs, 2 * hands[pool].run_count);
    }
}

ndice_status nd_end_recording(nd_recording *recording, ndice_status status, nd_evaluator *evaluator)
{
    append_word(recording, 0);
    struct nd_walks *walks = evaluator->walks;
    if (status == NDICE_OK && recording->is_on && !walks->records[recording->walk] &&
        walks->bytes < MOST_BYTES) {
        walks->records[recording->walk] = recording->words;
        hold(recording->capacity * sizeof *recording->words, evaluator);
    } else {
        free(recording->words);
    }
    return status == NDICE_OK && recording->lacked_memory ? NDICE_ERROR_MEMORY : status;
}

double nd_walks_release(struct nd_walks *walks)
{
    if (!walks)
        return 0;
    const double bytes = (double)walks->bytes;
    for (size_t id = 0; id < walks->keys.count; id++)
        free(walks->records[id]);
    free((void *)walks->records);
    nd_tuples_release(&walks->keys);
    free(walks);
    return bytes;
}
