#include "contender.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* pari_table.gp has the same two numbers. */
static const uint64_t DIGEST_PRIME = (UINT64_C(1) << 61) - 1;
static const uint64_t DIGEST_POINT = 1000003;

void give_up(const char *reason)
{
    fprintf(stderr, "bench: %s\n", reason);
    exit(EXIT_FAILURE);
}

/* Returns the weights, which start as 1. */
static long *add_term(pool *out, long dice, long sides, long step)
{
    term *terms = realloc(out->terms, (out->term_count + 1) * sizeof *terms);
    long *weights = dice > 0 && sides > 0 ? calloc((size_t)sides, sizeof *weights) : NULL;
    if (!terms || !weights)
        give_up("the rivals take only the dice that contender.h lists");
    for (long face = 0; face < sides; face++)
        weights[face] = 1;
    out->terms = terms;
    terms[out->term_count++] = (term){dice, sides, step, weights};
    return weights;
}

static pool read_plain_pool(const char *text)
{
    pool out = {.is_plain = true};
    char *end = NULL;
    do {
        const long dice = strtol(end ? end + 1 : text, &end, 10);
        const long sides = *end == 'd' ? strtol(end + 1, &end, 10) : 0;
        add_term(&out, dice, *end == '+' || *end == '\0' ? sides : 0, 1);
    } while (*end == '+');
    return out;
}

pool read_pool(const char *text)
{
    char *end = strchr(text, '(');
    if (!end)
        return read_plain_pool(text);
    pool out = {0};
    const long n = strtol(end + 1, &end, 10);
    if (strstr(text, "weighted(") == text && *end == ',') {
        const long sides = strtol(end + 1, NULL, 10);
        long *weights = add_term(&out, n, sides, 1);
        for (long k = 0; k < sides; k++)
            weights[k] = 1 + (7 * k * k + 3 * k) % 97;
    }
    for (long i = 1; i <= n; i++) {
        if (strstr(text, "ranks(") == text) {
            add_term(&out, 1, 2, i);
        } else if (strstr(text, "inversions(") == text) {
            add_term(&out, 1, i, 1);
        } else if (strstr(text, "trials(") == text) {
            long *weights = add_term(&out, 1, 2, 1);
            weights[1] = 1 + 7919 * i % 999999;
            weights[0] = 1000000 - weights[1];
        }
    }
    if (out.term_count == 0)
        give_up("the rivals take only the dice that contender.h lists");
    return out;
}

void free_pool(pool *dice)
{
    for (size_t i = 0; i < dice->term_count; i++)
        free(dice->terms[i].weights);
    free(dice->terms);
}

void summary_add(summary *table, const mpz_t count)
{
    __extension__ const unsigned __int128 shifted = (unsigned __int128)table->digest * DIGEST_POINT;
    table->digest = (uint64_t)((shifted + mpz_fdiv_ui(count, DIGEST_PRIME)) % DIGEST_PRIME);
    table->bytes += mpz_size(count) * sizeof(mp_limb_t);
}

void summary_print(const summary *table, double seconds)
{
    printf("%.9f %" PRIu64 " %zu\n", seconds, table->digest, table->bytes);
}
