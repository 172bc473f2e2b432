/* The choice of a kernel. */
#include "number/kernel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const nd_kernel *_Atomic chosen;

const nd_kernel *nd_kernel_of_rank(size_t rank)
{
#ifdef ND_HAVE_X86_KERNELS
    if (__builtin_cpu_supports("avx512bw") && rank-- == 0)
        return &nd_avx512_kernel;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && rank-- == 0)
        return &nd_avx2_kernel;
#endif
    return rank == 0 ? &nd_portable_kernel : NULL;
}

const nd_kernel *nd_fastest_kernel(void)
{
    const nd_kernel *kernel = chosen;
    if (kernel)
        return kernel;
    const char *name = getenv("NDICE_KERNEL");
    kernel = nd_kernel_of_rank(0);
    for (size_t rank = 1; name && nd_kernel_of_rank(rank); rank++)
        if (strcmp(nd_kernel_of_rank(rank)->name, name) == 0)
            kernel = nd_kernel_of_rank(rank);
    chosen = kernel;
    return kernel;
}

void nd_use_kernel(const nd_kernel *kernel)
{
    chosen = kernel;
}
