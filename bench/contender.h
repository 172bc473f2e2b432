/* What the programs that compute a table share. Each takes dice such as 500d4+500d6, times itself
 * from the dice to the finished table, and then prints one line: SECONDS DIGEST BYTES. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

/* So many dice whose faces are 0, step, 2 step... */
typedef struct {
    long dice;
    long sides;
    long step;
    long *weights; /* one for each face */
} term;

typedef struct {
    size_t term_count;
    term *terms;
    bool is_plain; /* whether it was written as a sum of terms NdM */
} pool;

/* Exits on anything but a sum of terms NdM, or one of these:
 *
 *     ranks(N)        sum(i=1..N,d{0,i})
 *     inversions(N)   sum(i=1..N,d(i)-1)
 *     trials(N)       trial i succeeds with weight 1 + 7919 i mod 999999, out of 10^6
 *     weighted(N,M)   N dice whose face k < M has weight 1 + (7k^2 + 3k) mod 97 */
pool read_pool(const char *text);
void free_pool(pool *dice);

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
