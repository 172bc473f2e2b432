/* A sound program for n six-sided dice: it keeps chances, so nothing can overflow. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static double chance[6001] = {1};
    const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (n < 1 || n > 1000)
        return EXIT_FAILURE;
    for (long dice = 1; dice <= n; dice++) {
        for (long sum = 6 * dice; sum >= 0; sum--) {
            chance[sum] = 0;
            for (long face = 1; face <= 6 && face <= sum; face++)
                chance[sum] += chance[sum - face] / 6;
        }
    }
    for (long sum = n; sum <= 6 * n; sum++)
        printf("%ld %.17g\n", sum, chance[sum]);
    return EXIT_SUCCESS;
}
