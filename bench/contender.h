/* What the programs that compute a table share. Each takes dice such as 500d4+500d6, times itself
 * from the dice to the finished table, and then prints one line: SECONDS DIGEST BYTES. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

enum {
    MAX_TERMS = 64
};

typedef struct {
    size_t term_count;
    struct {
        long dice;
        long sides;
    } terms[MAX_TERMS];
} pool;

/* Exits on anything but a sum of terms NdM. */
pool read_pool(const char *text);

typedef struct {
    uint64_t
        digest;   /* the counts as a polynomial, lowest outcome first, at a point modulo a prime */
    size_t bytes; /* of the counts' limbs */
} summary;

/* Takes the counts in ascending order of outcome. */
void summary_add(summary *table, const mpz_t count);
void summary_print(const summary *table, double seconds);

_Noreturn void give_up(const char *reason);

#endif
