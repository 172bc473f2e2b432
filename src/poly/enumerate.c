#include "poly/enumerate.h"

#include <stdlib.h>

#include "base/memory.h"
#include "poly/tally.h"

/* One wheel of the odometer, with the k and the weight of the roll up to and including its die. */
typedef struct {
    const nd_factor *factor;
    size_t run;
    int64_t face;
    uint64_t k;
    mpz_t weight;
} die_wheel;

/* False when it comes round to its first face. */
static bool turn(die_wheel *wheel)
{
    const nd_die *die = &wheel->factor->die;
    if (wheel->face < die->runs[wheel->run].last) {
        wheel->face++;
        return true;
    }
    wheel->run = (wheel->run + 1) % die->run_count;
    wheel->face = die->runs[wheel->run].first;
    return wheel->run != 0;
}

/* A roll turns at most two wheels on average. Weights of one limb cost no more than the adding. */
static double roll_ns(const nd_sum *sum)
{
    size_t longest = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_die *die = &sum->factors.items[i].die;
        for (size_t run = 0; run < die->run_count; run++)
            longest = ND_MAX(longest, mpz_size(die->runs[run].weight));
    }
    const double limbs = nd_limbs_for(sum->bits);
    const double weighing =
        longest > 1 ? 2 * nd_product_ns(fmax(limbs - (double)longest, 1), (double)longest) : 0;
    return ND_TALLY_NS + limbs * ND_ADD_NS_PER_LIMB + weighing;
}

/* Wheel 0 is no die: it holds the scale. */
static ndice_status visit_rolls(nd_tally *tally, die_wheel *wheels, size_t dice, double roll_ns,
                                nd_progress *progress)
{
    for (size_t turned = 1; turned > 0;) {
        for (size_t i = turned; i <= dice; i++) {
            const nd_factor *factor = wheels[i].factor;
            wheels[i].k = wheels[i - 1].k + factor->step * (uint64_t)wheels[i].face;
            mpz_mul(wheels[i].weight, wheels[i - 1].weight, factor->die.runs[wheels[i].run].weight);
        }
        mpz_ptr count = nd_tally_at(tally, (int64_t)wheels[dice].k);
        if (!count)
            return NDICE_ERROR_MEMORY;
        mpz_add(count, count, wheels[dice].weight);
        ND_TRY(nd_progress_add(progress, roll_ns));
        for (turned = dice; turned > 0 && !turn(&wheels[turned]);)
            turned--;
    }
    return NDICE_OK;
}

ndice_status nd_enumerate(nd_poly *out, const nd_sum *sum, nd_progress *progress)
{
    size_t dice = 0;
    for (size_t i = 0; i < sum->factors.count; i++)
        dice += sum->factors.items[i].copies;
    die_wheel *wheels = nd_allocate(dice + 1, sizeof *wheels);
    if (!wheels)
        return NDICE_ERROR_MEMORY;
    for (size_t i = 0, next = 1; i < sum->factors.count; i++)
        for (uint64_t copy = 0; copy < sum->factors.items[i].copies; copy++)
            wheels[next++].factor = &sum->factors.items[i];
    for (size_t i = 0; i <= dice; i++)
        mpz_init(wheels[i].weight);
    nd_sum_scale(wheels[0].weight, sum);

    nd_tally tally = {0};
    const ndice_status status = visit_rolls(&tally, wheels, dice, roll_ns(sum), progress);
    for (size_t i = 0; i <= dice; i++)
        mpz_clear(wheels[i].weight);
    free(wheels);
    const ndice_status finished = nd_tally_finish(out, &tally);
    return status != NDICE_OK ? status : finished;
}

nd_cost nd_enumerate_cost(const nd_sum *sum, double rows)
{
    double rolls = 1;
    double dice = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        rolls *= pow((double)nd_die_face_count(&factor->die), (double)factor->copies);
        dice += (double)factor->copies;
    }
    return (nd_cost){rolls * roll_ns(sum) + rows * ND_ROW_NS,
                     nd_table_bytes(rows + dice, sum->bits) + rows * ND_TALLY_ROW_BYTES};
}
