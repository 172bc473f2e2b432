/* A textbook program for n six-sided dice, with the textbook's faults: it counts the ways in the
 * type COUNT, and divides by pow(6, n) or, under INT_TOTAL, by a total kept in an int. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef COUNT
#define COUNT double
#endif

int main(int argc, char **argv)
{
    static COUNT ways[6001] = {1};
    const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (n < 1 || n > 1000)
        return EXIT_FAILURE;
    for (long dice = 1; dice <= n; dice++) {
        for (long sum = 6 * dice; sum >= 0; sum--) {
            ways[sum] = 0;
            for (long face = 1; face <= 6 && face <= sum; face++)
                ways[sum] += ways[sum - face];
        }
    }
#ifdef INT_TOTAL
    int total = 1;
    for (long dice = 1; dice <= n; dice++)
        total *= 6;
#else
    const double total = pow(6, (double)n);
#endif
    for (long sum = n; sum <= 6 * n; sum++)
        printf("%ld %.17g\n", sum, (double)ways[sum] / total);
    return EXIT_SUCCESS;
}
