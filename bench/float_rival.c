/* What a researcher would write: the DP in doubles, with no bound on its error.
 *
 *     float-rival trials N K      P(X >= K) for N trials with chances i / (N + 1)
 *     float-rival ranks N K       P(X <= K) for sum(i=1..N,d{0,i})
 *     float-rival inversions N K  P(X <= K) for sum(i=1..N,d(i)-1)
 */
#include <err.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each takes the chances of 0..last from one die fewer to the next. */
typedef void (*step_fn)(double *restrict to, const double *restrict from, size_t last, size_t die,
                        size_t dice);

/* Counts failures. Subnormal chances are dropped, as they would slow every later step. */
static void add_trial(double *restrict to, const double *restrict from, size_t last, size_t die,
                      size_t dice)
{
    const double p = (double)die / (double)(dice + 1);
    to[0] = p * from[0];
    for (size_t k = 1; k <= last && k <= die; k++) {
        const double chance = p * from[k] + (1 - p) * from[k - 1];
        to[k] = chance < DBL_MIN / DBL_EPSILON ? 0 : chance;
    }
}

static size_t last_reached(size_t last, size_t die)
{
    return die * (die + 1) / 2 < last ? die * (die + 1) / 2 : last;
}

static void add_rank(double *restrict to, const double *restrict from, size_t last, size_t die,
                     size_t dice)
{
    (void)dice;
    last = last_reached(last, die);
    for (size_t k = 0; k < die && k <= last; k++)
        to[k] = from[k] / 2;
    for (size_t k = die; k <= last; k++)
        to[k] = (from[k] + from[k - die]) / 2;
}

static void add_inversions(double *restrict to, const double *restrict from, size_t last,
                           size_t die, size_t dice)
{
    (void)dice;
    last = last_reached(last, die - 1);
    const double share = 1 / (double)die;
    double window = 0;
    for (size_t k = 0; k <= last; k++) {
        window += from[k] - (k >= die ? from[k - die] : 0);
        to[k] = window < DBL_MIN / DBL_EPSILON ? 0 : window * share;
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: float-rival trials|ranks|inversions N K");
    const step_fn step = strcmp(argv[1], "trials") == 0  ? add_trial
                         : strcmp(argv[1], "ranks") == 0 ? add_rank
                                                         : add_inversions;
    const size_t dice = strtoul(argv[2], NULL, 10);
    const size_t edge = strtoul(argv[3], NULL, 10);
    const size_t last = step == add_trial ? dice - edge : edge;
    double *tables = calloc(2 * (last + 1), sizeof *tables);
    if (!tables)
        err(EXIT_FAILURE, "calloc");
    tables[0] = 1;
    for (size_t die = 1; die <= dice; die++)
        step(tables + die % 2 * (last + 1), tables + (die - 1) % 2 * (last + 1), last, die, dice);
    double tail = 0;
    for (size_t k = 0; k <= last; k++)
        tail += tables[dice % 2 * (last + 1) + k];
    printf("%.7e\n", tail);
    free(tables);
    return EXIT_SUCCESS;
}
