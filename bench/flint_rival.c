/* FLINT 2.9 or 3, as a rival for tables and for printing.
 *
 * Usage: flint-rival DICE                          times the table
 *        flint-rival DICE --show count|fraction    prints what ndice prints
 *        flint-rival DICE --mod M [--at X]         likewise, by nmod_poly, for one term NdM
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* FLINT 3 declares its mpz calls only after gmp.h. */
#include <gmp.h>

#include <flint/fmpq.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_poly.h>

#include "clock.h"
#include "contender.h"

/* A balanced product of the powers for `count` terms from `first`. */
static void multiply_terms(fmpz_poly_t out, const pool *dice, size_t first, size_t count)
{
    fmpz_poly_t factor;
    fmpz_poly_init(factor);
    if (count == 1) {
        const term *like = &dice->terms[first];
        for (long face = like->sides - 1; face >= 0; face--)
            fmpz_poly_set_coeff_si(factor, face * like->step, like->weights[face]);
        fmpz_poly_pow(out, factor, (ulong)like->dice);
    } else {
        multiply_terms(out, dice, first, count / 2);
        multiply_terms(factor, dice, first + count / 2, count - count / 2);
        fmpz_poly_mul(out, out, factor);
    }
    fmpz_poly_clear(factor);
}

static void print_summary(const fmpz_poly_t counts, double seconds)
{
    summary table = {0};
    mpz_t count;
    mpz_init(count);
    for (slong row = 0; row < counts->length; row++) {
        fmpz_get_mpz(count, counts->coeffs + row);
        summary_add(&table, count);
    }
    mpz_clear(count);
    summary_print(&table, seconds);
}

static void print_rows(const fmpz_poly_t counts, const pool *dice, bool as_fractions)
{
    long lowest = 0;
    fmpz_t total, power;
    fmpz_init_set_ui(total, 1);
    fmpz_init(power);
    for (size_t i = 0; i < dice->term_count; i++) {
        lowest += dice->terms[i].dice;
        fmpz_set_si(power, dice->terms[i].sides);
        fmpz_pow_ui(power, power, (ulong)dice->terms[i].dice);
        fmpz_mul(total, total, power);
    }

    fmpq_t chance;
    fmpq_init(chance);
    for (slong row = 0; row < counts->length; row++) {
        printf("%ld\t", lowest + row);
        if (as_fractions) {
            fmpq_set_fmpz_frac(chance, counts->coeffs + row, total);
            fmpq_print(chance);
        } else {
            fmpz_print(counts->coeffs + row);
        }
        putchar('\n');
    }
    fmpq_clear(chance);
    fmpz_clear(power);
    fmpz_clear(total);
}

/* The whole table if `outcome` is NULL. */
static void print_residues(const char *text, ulong modulus, const char *outcome)
{
    pool dice = read_pool(text);
    if (!dice.is_plain || dice.term_count != 1)
        give_up("only one term NdM has residues");
    const term *like = dice.terms;
    nmod_poly_t die, counts;
    nmod_poly_init(die, modulus);
    nmod_poly_init(counts, modulus);
    for (long face = 0; face < like->sides; face++)
        nmod_poly_set_coeff_ui(die, face, 1);
    /* Even for one count this is far quicker than nmod_poly_pow_trunc. */
    nmod_poly_pow(counts, die, (ulong)like->dice);
    if (outcome) {
        const long row = strtol(outcome, NULL, 10) - like->dice;
        printf("%lu\n", nmod_poly_get_coeff_ui(counts, row));
    } else {
        for (long row = 0; row < counts->length; row++)
            printf("%ld\t%lu\n", like->dice + row, nmod_poly_get_coeff_ui(counts, row));
    }
    nmod_poly_clear(counts);
    nmod_poly_clear(die);
    free_pool(&dice);
}

int main(int argc, char **argv)
{
    if (argc >= 4 && strcmp(argv[2], "--mod") == 0) {
        print_residues(argv[1], strtoul(argv[3], NULL, 10),
                       argc >= 6 && strcmp(argv[4], "--at") == 0 ? argv[5] : NULL);
        return 0;
    }
    /* Later options, which change how ndice works and not what it prints, are ignored. */
    const char *column = argc >= 4 && strcmp(argv[2], "--show") == 0 ? argv[3] : "";
    const bool as_fractions = strcmp(column, "fraction") == 0;
    if (argc != 2 && !as_fractions && strcmp(column, "count") != 0)
        give_up("usage: flint-rival DICE [--show count|fraction]");
    pool dice = read_pool(argv[1]);
    if (argc != 2 && !dice.is_plain)
        give_up("only sums of terms NdM are printed");

    const double start = seconds_now();
    fmpz_poly_t counts;
    fmpz_poly_init(counts);
    multiply_terms(counts, &dice, 0, dice.term_count);
    if (argc == 2)
        print_summary(counts, seconds_now() - start);
    else
        print_rows(counts, &dice, as_fractions);
    fmpz_poly_clear(counts);
    free_pool(&dice);
    return 0;
}
