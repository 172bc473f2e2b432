#include "contender.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* pari_table.gp has the same two numbers. */
static const uint64_t DIGEST_PRIME = (UINT64_C(1) << 61) - 1;
static const uint64_t DIGEST_POINT = 1000003;

void give_up(const char *reason)
{
    fprintf(stderr, "bench: %s\n", reason);
    exit(EXIT_FAILURE);
}

pool read_pool(const char *text)
{
    pool out = {0};
    while (out.term_count < MAX_TERMS) {
        char *end = NULL;
        const long dice = strtol(text, &end, 10);
        const long sides = *end == 'd' ? strtol(end + 1, &end, 10) : 0;
        if (dice < 1 || sides < 1 || (*end != '+' && *end != '\0'))
            break;
        out.terms[out.term_count].dice = dice;
        out.terms[out.term_count++].sides = sides;
        if (*end == '\0')
            return out;
        text = end + 1;
    }
    give_up("the rivals take only a short sum of fair dice, such as 500d4+500d6");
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
