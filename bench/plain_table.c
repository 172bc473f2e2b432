/* The textbook convolution: one die at a time, one addition for each face of each cell.
 * Usage: plain-table DICE */
#include <stdlib.h>

#include "clock.h"
#include "contender.h"

/* In place, from the top down, so that each sum reads only old counts. `top` is the new last cell.
 */
static void add_die(mpz_t *counts, long top, long sides)
{
    for (long sum = top; sum > 0; sum--)
        for (long face = 1; face < sides && face <= sum; face++)
            mpz_add(counts[sum], counts[sum], counts[sum - face]);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        give_up("usage: plain-table DICE");
    pool dice = read_pool(argv[1]);
    if (!dice.is_plain)
        give_up("the plain DP takes only sums of terms NdM");
    long rows = 1;
    for (size_t i = 0; i < dice.term_count; i++)
        rows += dice.terms[i].dice * (dice.terms[i].sides - 1);

    const double start = seconds_now();
    mpz_t *counts = calloc((size_t)rows, sizeof *counts);
    if (!counts)
        give_up("out of memory");
    for (long row = 0; row < rows; row++)
        mpz_init_set_ui(counts[row], row == 0);
    long top = 0;
    for (size_t i = 0; i < dice.term_count; i++) {
        for (long die = 0; die < dice.terms[i].dice; die++) {
            top += dice.terms[i].sides - 1;
            add_die(counts, top, dice.terms[i].sides);
        }
    }
    const double seconds = seconds_now() - start;

    summary table = {0};
    for (long row = 0; row < rows; row++) {
        summary_add(&table, counts[row]);
        mpz_clear(counts[row]);
    }
    free(counts);
    summary_print(&table, seconds);
    free_pool(&dice);
    return 0;
}
