/* Borrowing MPFR's state from the host program, and giving it back. */
#include "base/mpfr_state.h"

#include <pthread.h>

static _Thread_local bool is_borrowed;
static _Thread_local nd_mpfr_state hosts; /* while it is borrowed */

/* Its destructor runs at the end of each thread that has given it a value. */
static pthread_key_t cache_key;
static pthread_once_t cache_key_once = PTHREAD_ONCE_INIT;
static bool has_cache_key;

static void free_cache(void *unused)
{
    (void)unused;
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static void create_cache_key(void)
{
    has_cache_key = pthread_key_create(&cache_key, free_cache) == 0;
}

/* A thread that outlives an unloaded library must not call into it. */
__attribute__((destructor)) static void delete_cache_key(void)
{
    if (has_cache_key)
        (void)pthread_key_delete(cache_key);
}

static nd_mpfr_state current_state(void)
{
    return (nd_mpfr_state){mpfr_get_emin(), mpfr_get_emax(), mpfr_flags_save(), is_borrowed};
}

nd_mpfr_state nd_mpfr_widen(void)
{
    const nd_mpfr_state state = current_state();
    if (is_borrowed)
        return state;
    if (pthread_once(&cache_key_once, create_cache_key) == 0 && has_cache_key)
        (void)pthread_setspecific(cache_key, &cache_key);
    hosts = state;
    is_borrowed = true;
    (void)mpfr_set_emin(mpfr_get_emin_min());
    (void)mpfr_set_emax(mpfr_get_emax_max());
    return state;
}

void nd_mpfr_restore(nd_mpfr_state state)
{
    /* A callback may have changed the host's state since it was first borrowed. */
    if (!state.is_ours)
        state = hosts;
    (void)mpfr_set_emin(state.least);
    (void)mpfr_set_emax(state.greatest);
    mpfr_flags_restore(state.flags, MPFR_FLAGS_ALL);
    is_borrowed = state.is_ours;
}

nd_mpfr_state nd_mpfr_suspend(void)
{
    const nd_mpfr_state ours = current_state();
    if (is_borrowed)
        nd_mpfr_restore(hosts);
    return ours;
}

void nd_mpfr_resume(nd_mpfr_state ours)
{
    if (!ours.is_ours)
        return;
    (void)nd_mpfr_widen();
    nd_mpfr_restore(ours);
}
