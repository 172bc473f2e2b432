/* MPFR's exponent range, flags and caches belong to the host program's thread. The library borrows
 * them, because in the default range 6^-1000000000 is 0. */
#ifndef ND_BASE_MPFR_STATE_H
#define ND_BASE_MPFR_STATE_H

#include <mpfr.h>
#include <stdbool.h>

typedef struct {
    mpfr_exp_t least;
    mpfr_exp_t greatest;
    mpfr_flags_t flags;
    bool is_ours; /* as opposed to the host's */
} nd_mpfr_state;

/* Every use of MPFR stands between these two, which may nest. The constants that MPFR caches are
 * freed when the thread ends. */
nd_mpfr_state nd_mpfr_widen(void);
void nd_mpfr_restore(nd_mpfr_state state);

/* A call back into the host stands between these two, and finds the state as the host left it. */
nd_mpfr_state nd_mpfr_suspend(void);
void nd_mpfr_resume(nd_mpfr_state ours);

#endif
