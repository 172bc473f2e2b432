/* The outcomes and the counts of hypergeom and nbinom, from those of urns. */
#include "poly/sampling.h"

#include "base/integers.h"
#include "poly/sum.h"

nd_stretch nd_sampling_outcomes(const nd_sampling *sampling)
{
    const nd_urn *urn = &sampling->urn;
    return sampling->is_inverse ? (nd_stretch){0, ND_NO_END}
                                : (nd_stretch){nd_urn_least(urn), nd_urn_most(urn)};
}

bool nd_sampling_window(nd_stretch *window, const nd_sampling *sampling, int64_t at_least,
                        int64_t at_most)
{
    *window = nd_sampling_outcomes(sampling);
    if (at_least > sampling->shift)
        window->first = ND_MAX(window->first, nd_distance(sampling->shift, at_least));
    if (at_most < INT64_MAX)
        window->last = ND_MIN(window->last, nd_distance(sampling->shift, at_most));
    return at_most >= sampling->shift && window->first <= window->last;
}

int64_t nd_sampling_outcome(const nd_sampling *sampling, uint64_t k)
{
    return (int64_t)ND_MIN((nd_int128)k + sampling->shift, INT64_MAX);
}

bool nd_sampling_is_certain(const nd_sampling *sampling, nd_stretch window)
{
    const nd_stretch all = nd_sampling_outcomes(sampling);
    return window.first == all.first && window.last == all.last;
}

bool nd_sampling_is_half(const nd_sampling *sampling, nd_stretch window)
{
    const nd_urn *urn = &sampling->urn;
    const nd_stretch all = nd_sampling_outcomes(sampling);
    if ((window.first == all.first) == (window.last == all.last))
        return false;
    const uint64_t split = window.first > all.first ? window.first : window.last + 1;
    if (sampling->is_inverse)
        return split == urn->drawn && mpz_cmp(urn->success, urn->failure) == 0;
    return (urn->marked == urn->unmarked || 2 * urn->drawn == urn->marked + urn->unmarked) &&
           2 * split == all.first + all.last + 1;
}

/* With inverse sampling, P(k + 1) <= P(k) just when k + 1 >= (r - 1) (1 - p) / p. */
uint64_t nd_sampling_mode(const nd_sampling *sampling)
{
    const nd_urn *urn = &sampling->urn;
    if (!sampling->is_inverse)
        return nd_urn_mode(urn);
    mpz_t above;
    mpz_init(above);
    mpz_mul_ui(above, urn->failure, urn->drawn - 1);
    mpz_cdiv_q(above, above, urn->success);
    const uint64_t mode = mpz_fits_ulong_p(above) ? ND_MAX(mpz_get_ui(above), 1) - 1 : ND_NO_END;
    mpz_clear(above);
    return mode;
}

nd_rough_moments nd_sampling_moments(const nd_sampling *sampling)
{
    const nd_urn *urn = &sampling->urn;
    if (!sampling->is_inverse)
        return nd_urn_moments(urn);
    const double odds = exp2(nd_log2(urn->failure) - nd_log2(urn->success));
    const double mean = (double)urn->drawn * odds;
    return (nd_rough_moments){mean, sqrt(mean * (1 + odds)), 1 + 2 * odds};
}

nd_sampling nd_sampling_shortest(const nd_sampling *sampling)
{
    const nd_urn *urn = &sampling->urn;
    const uint64_t left = urn->marked + urn->unmarked - urn->drawn;
    if (sampling->is_inverse || ND_MIN(urn->drawn, left) <= ND_MIN(urn->marked, urn->unmarked))
        return *sampling;
    return (nd_sampling){.urn = {.drawn = urn->marked, .marked = urn->drawn, .unmarked = left},
                         .shift = sampling->shift};
}

/* The draws that tell whether inverse sampling gives at most k. */
static nd_urn urn_through(const nd_sampling *sampling, uint64_t k)
{
    nd_urn urn = sampling->urn;
    urn.drawn += sampling->is_inverse ? k : 0;
    return urn;
}

nd_urn_tail nd_sampling_tail(const nd_sampling *sampling, uint64_t k, bool upper)
{
    const nd_urn urn = urn_through(sampling, k - upper);
    return (nd_urn_tail){upper == sampling->is_inverse ? nd_urn_mirror(&urn) : urn,
                         upper ? k : urn.drawn - k};
}

/* Leaves out of the fall the growth of the total. */
static void count_fall(mpz_t fall, const nd_sampling *sampling, uint64_t k)
{
    if (sampling->is_inverse)
        mpz_set_ui(fall, k + 1);
    else
        nd_urn_fall(fall, &sampling->urn, k + 1);
}

static void count_rise(mpz_t rise, const nd_sampling *sampling, uint64_t k)
{
    if (sampling->is_inverse)
        mpz_mul_ui(rise, sampling->urn.failure, sampling->urn.drawn + k);
    else
        nd_urn_rise(rise, &sampling->urn, k);
}

void nd_sampling_ratio(mpz_t rise, mpz_t fall, const nd_sampling *sampling, uint64_t k)
{
    count_rise(rise, sampling, k);
    if (sampling->is_inverse) {
        mpz_add(fall, sampling->urn.success, sampling->urn.failure);
        mpz_mul_ui(fall, fall, k + 1);
    } else {
        count_fall(fall, sampling, k);
    }
}

/* The urn whose total is the window's. */
static nd_urn urn_of(const nd_sampling *sampling, nd_stretch window)
{
    return urn_through(sampling,
                       window.last < ND_NO_END ? window.last : ND_MAX(window.first, 1) - 1);
}

double nd_sampling_bits(const nd_sampling *sampling, nd_stretch window)
{
    const nd_urn urn = urn_of(sampling, window);
    return nd_urn_bits(&urn);
}

void nd_sampling_total(mpz_t total, const nd_sampling *sampling, nd_stretch window)
{
    const nd_urn urn = urn_of(sampling, window);
    nd_urn_total(total, &urn);
}

nd_cost nd_sampling_total_cost(const nd_sampling *sampling, nd_stretch window)
{
    const nd_urn urn = urn_of(sampling, window);
    return sampling->is_inverse ? nd_total_cost(nd_urn_bits(&urn)) : nd_urn_term_cost(&urn);
}

/* The marked items in the window's urn. With inverse sampling, one outcome is a share of that
 * event, and a window with two ends is that less a lower tail. */
static nd_stretch marked_in(const nd_sampling *sampling, nd_stretch window)
{
    const uint64_t r = sampling->urn.drawn;
    if (!sampling->is_inverse)
        return window;
    return window.last == ND_NO_END      ? (nd_stretch){0, r - 1}
           : window.first == window.last ? (nd_stretch){r, r}
                                         : (nd_stretch){r, r + window.last};
}

static bool subtracts_tail(const nd_sampling *sampling, nd_stretch window)
{
    return sampling->is_inverse && 0 < window.first && window.first < window.last &&
           window.last < ND_NO_END;
}

static ndice_status subtract_tail(mpz_t count, const nd_sampling *sampling, nd_stretch window,
                                  nd_progress *progress)
{
    const nd_stretch tail = {0, window.first - 1};
    nd_urn further = sampling->urn;
    further.drawn = window.last - tail.last;
    mpz_t below;
    mpz_t total;
    mpz_inits(below, total, NULL);
    nd_sampling_total(total, sampling, tail);
    const ndice_status status = nd_sampling_count(below, sampling, tail, total, progress);
    nd_urn_total(total, &further);
    mpz_submul(count, below, total);
    mpz_clears(below, total, NULL);
    return status;
}

ndice_status nd_sampling_count(mpz_t count, const nd_sampling *sampling, nd_stretch window,
                               const mpz_t total, nd_progress *progress)
{
    const nd_urn urn = urn_of(sampling, window);
    const nd_stretch marked = marked_in(sampling, window);
    ND_TRY(nd_urn_count(count, &urn, marked.first, marked.last, total, progress));
    if (sampling->is_inverse && window.first == window.last) {
        mpz_mul_ui(count, count, sampling->urn.drawn);
        mpz_divexact_ui(count, count, urn.drawn);
    }
    return subtracts_tail(sampling, window) ? subtract_tail(count, sampling, window, progress)
                                            : NDICE_OK;
}

nd_cost nd_sampling_count_cost(const nd_sampling *sampling, nd_stretch window)
{
    const nd_urn urn = urn_of(sampling, window);
    const nd_stretch marked = marked_in(sampling, window);
    const nd_cost cost = nd_urn_count_cost(&urn, marked.first, marked.last);
    return subtracts_tail(sampling, window) ? nd_cost_plus(cost, cost) : cost;
}

void nd_sampling_stream_init(nd_sampling_stream *stream, ndice_quantity quantity)
{
    stream->quantity = quantity;
    stream->k = ND_NO_END;
    mpz_inits(stream->term, stream->tail, stream->factor, NULL);
}

void nd_sampling_stream_clear(nd_sampling_stream *stream)
{
    mpz_clears(stream->term, stream->tail, stream->factor, NULL);
}

static nd_stretch tail_at(const nd_sampling *sampling, ndice_quantity quantity, uint64_t k)
{
    const nd_stretch all = nd_sampling_outcomes(sampling);
    return quantity == NDICE_QUANTITY_CDF ? (nd_stretch){all.first, k}
                                          : (nd_stretch){k + 1, all.last};
}

ndice_status nd_sampling_seed(nd_sampling_stream *stream, const nd_sampling *sampling, uint64_t k,
                              nd_progress *progress)
{
    const nd_stretch point = {k, k};
    mpz_t total;
    mpz_init(total);
    nd_sampling_total(total, sampling, point);
    ndice_status status = nd_sampling_count(stream->term, sampling, point, total, progress);
    if (status == NDICE_OK && stream->quantity != NDICE_QUANTITY_PMF)
        status = nd_sampling_count(stream->tail, sampling, tail_at(sampling, stream->quantity, k),
                                   total, progress);
    stream->k = status == NDICE_OK ? k : ND_NO_END;
    mpz_clear(total);
    return status;
}

nd_cost nd_sampling_seed_cost(const nd_sampling *sampling, ndice_quantity quantity, uint64_t k)
{
    const nd_stretch point = {k, k};
    const nd_cost term = nd_cost_plus(nd_sampling_total_cost(sampling, point),
                                      nd_sampling_count_cost(sampling, point));
    return quantity == NDICE_QUANTITY_PMF
               ? term
               : nd_cost_plus(term,
                              nd_sampling_count_cost(sampling, tail_at(sampling, quantity, k)));
}

void nd_sampling_step(nd_sampling_stream *stream, const nd_sampling *sampling)
{
    count_rise(stream->factor, sampling, stream->k);
    mpz_mul(stream->term, stream->term, stream->factor);
    count_fall(stream->factor, sampling, stream->k++);
    mpz_divexact(stream->term, stream->term, stream->factor);
    if (stream->quantity == NDICE_QUANTITY_PMF)
        return;
    if (sampling->is_inverse) {
        mpz_add(stream->factor, sampling->urn.success, sampling->urn.failure);
        mpz_mul(stream->tail, stream->tail, stream->factor);
    }
    (stream->quantity == NDICE_QUANTITY_CDF ? mpz_add : mpz_sub)(stream->tail, stream->tail,
                                                                 stream->term);
}

double nd_sampling_step_ns(const nd_sampling *sampling, uint64_t k)
{
    const nd_urn *urn = &sampling->urn;
    const size_t factor_limbs =
        sampling->is_inverse ? ND_MAX(mpz_size(urn->success), mpz_size(urn->failure)) : 1;
    return 2 * ND_ROW_NS +
           (3 * ND_ADD_NS_PER_LIMB * (double)factor_limbs + 4 * ND_DIVIDE_NS_PER_LIMB) *
               nd_limbs_for(nd_sampling_bits(sampling, (nd_stretch){k, k}));
}
