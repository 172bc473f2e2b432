/* Solves a chain by bypassing its states one at a time, and times it by following every move. */
#include "reference/chain.h"

typedef mpq_t chances[CHAIN_MOST_STATES];

bool chain_set_moves(chain *play, size_t from, const reference_table *next)
{
    for (size_t i = 0; i < next->size; i++) {
        size_t to = 1;
        while (to < play->size && play->states[to] != next->rows[i].outcome)
            to++;
        if (to == CHAIN_MOST_STATES)
            return false;
        play->size += to == play->size;
        play->states[to] = next->rows[i].outcome;
        reference_add_ways(&play->moves[from], (int64_t)to, next->rows[i].count);
    }
    return true;
}

void chain_clear(chain *play)
{
    for (size_t i = 0; i < play->size; i++)
        reference_table_clear(&play->moves[i]);
}

static void init_chances(chances row, const chain *play)
{
    for (size_t i = 0; i < play->size; i++)
        mpq_init(row[i]);
}

static void clear_chances(chances row, const chain *play)
{
    for (size_t i = 0; i < play->size; i++)
        mpq_clear(row[i]);
}

static void init_matrix(chances *matrix, const chain *play)
{
    for (size_t from = 0; from < play->size; from++) {
        const reference_table *moves = &play->moves[from];
        init_chances(matrix[from], play);
        for (size_t i = 0; i < moves->size; i++) {
            mpq_ptr chance = matrix[from][moves->rows[i].outcome];
            mpz_set(mpq_numref(chance), moves->rows[i].count);
            reference_count(mpq_denref(chance), moves, INT64_MIN, INT64_MAX);
            mpq_canonicalize(chance);
        }
    }
}

static void add_multiple(chances sum, chances row, const mpq_t factor, const chain *play)
{
    mpq_t term;
    mpq_init(term);
    for (size_t i = 0; i < play->size && mpq_sgn(factor) != 0; i++) {
        mpq_mul(term, row[i], factor);
        mpq_add(sum[i], sum[i], term);
    }
    mpq_clear(term);
}

/* `total` is that of the table so far, and grows by the chance's denominator. */
static void add_chance(reference_table *table, mpz_t total, int64_t outcome, const mpq_t chance)
{
    mpz_t ways;
    mpz_init(ways);
    mpz_gcd(ways, total, mpq_denref(chance));
    mpz_divexact(ways, mpq_denref(chance), ways);
    for (size_t i = 0; i < table->size; i++)
        mpz_mul(table->rows[i].count, table->rows[i].count, ways);
    mpz_mul(total, total, ways);
    mpz_divexact(ways, total, mpq_denref(chance));
    mpz_mul(ways, ways, mpq_numref(chance));
    reference_add_ways(table, outcome, ways);
    mpz_clear(ways);
}

/* Sends every move into the state on to where it leads. False if it leads only to itself. */
static bool bypass(chances *matrix, size_t state, const chain *play)
{
    mpq_t leaving;
    mpq_init(leaving);
    mpq_set_ui(leaving, 1, 1);
    mpq_sub(leaving, leaving, matrix[state][state]);
    mpq_set_ui(matrix[state][state], 0, 1);
    const bool can_leave = mpq_sgn(leaving) != 0;
    for (size_t from = 0; from < play->size && can_leave; from++) {
        mpq_div(matrix[from][state], matrix[from][state], leaving);
        add_multiple(matrix[from], matrix[state], matrix[from][state], play);
        mpq_set_ui(matrix[from][state], 0, 1);
    }
    mpq_clear(leaving);
    return can_leave;
}

reference_table chain_endings(const chain *play)
{
    chances matrix[CHAIN_MOST_STATES];
    init_matrix(matrix, play);
    bool ends = true;
    for (size_t state = 1; state < play->size && ends; state++)
        ends = play->moves[state].size == 0 || bypass(matrix, state, play);
    reference_table out = {0};
    mpz_t total;
    mpz_init_set_ui(total, 1);
    for (size_t state = 1; state < play->size && ends; state++)
        add_chance(&out, total, play->states[state], matrix[0][state]);
    mpz_clear(total);
    for (size_t from = 0; from < play->size; from++)
        clear_chances(matrix[from], play);
    return out;
}

reference_table chain_lengths(const chain *play, int64_t cut, int64_t stand_in)
{
    chances matrix[CHAIN_MOST_STATES], next;
    init_matrix(matrix, play);
    init_chances(next, play);
    mpq_t *now = matrix[0];
    reference_table out = {0};
    mpz_t total;
    mpz_init_set_ui(total, 1);
    for (int64_t length = 0; length <= cut + 1; length++) {
        for (size_t state = 1; state < play->size; state++) {
            if (length > cut || play->moves[state].size == 0)
                add_chance(&out, total, length > cut ? stand_in : length, now[state]);
            else
                add_multiple(next, matrix[state], now[state], play);
        }
        for (size_t state = 1; state < play->size; state++) {
            mpq_swap(now[state], next[state]);
            mpq_set_ui(next[state], 0, 1);
        }
    }
    mpz_clear(total);
    clear_chances(next, play);
    for (size_t from = 0; from < play->size; from++)
        clear_chances(matrix[from], play);
    return out;
}
