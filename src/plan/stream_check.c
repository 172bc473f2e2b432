/* Confirming a stream's rows modulo a prime. */
#include "plan/stream_check.h"

ndice_status nd_stream_check_start(nd_stream_check *check, const nd_job *job, nd_progress *progress)
{
    const nd_sum *sum = &job->survey.sum;
    *check = (nd_stream_check){.counts = nd_fingerprint_start()};
    if (job->query.quantity != NDICE_QUANTITY_PMF && job->window.first > 0)
        ND_TRY(nd_window_residue(&check->below, sum, (nd_stretch){0, job->window.first - 1}, 1,
                                 progress));
    return nd_window_residue(&check->total, sum, (nd_stretch){0, sum->degree}, 1, progress);
}

ndice_status nd_stream_check_row(nd_stream_check *check, const nd_job *job, uint64_t k,
                                 const nd_limbs *count, const nd_limbs *value,
                                 nd_progress *progress)
{
    const uint64_t residue = nd_remainder(count, job->radix, ND_CHECK_PRIME);
    nd_fingerprint_add(&check->counts, k, residue);
    ND_TRY(nd_progress_add(progress, ND_CHECK_NS_PER_LIMB * (double)count->size));
    const uint64_t before = check->below;
    check->below = nd_residue_add(before, residue);
    const uint64_t expected[] = {
        [NDICE_QUANTITY_CDF] = check->below,
        [NDICE_QUANTITY_SF] = nd_residue_subtract(check->total, check->below),
        [NDICE_QUANTITY_AT_LEAST] = nd_residue_subtract(check->total, before),
    };
    if (job->query.quantity != NDICE_QUANTITY_PMF)
        ND_TRY(nd_check_residues(nd_remainder(value, job->radix, ND_CHECK_PRIME),
                                 expected[job->query.quantity], progress->ctx));
    return k < job->window.last
               ? NDICE_OK
               : nd_check_window(&check->counts, &job->survey.sum, job->window, progress);
}
