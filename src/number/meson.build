library_sources += files(
  'decimal.c',
  'floats.c',
  'format.c',
  'interval.c',
  'kernel.c',
  'kernel_portable.c',
  'limbs.c',
  'logarithm.c',
  'modular.c',
  'parse.c',
  'plane_kernel.c',
  'product.c',
  'rational.c',
  'reduce.c',
  'round.c',
  'scale.c',
  'shortest.c',
  'strip.c',
  'transform.c',
)

# The vector kernel is compiled once for each width, and chosen at run time. Both widths share the
# AVX2 planes and transform.
if host_machine.cpu_family() == 'x86_64'
  library_arguments += '-DND_HAVE_X86_KERNELS'
  widths = {
    'avx2': ['-mavx2', '-mfma', '-mno-avx512f', '-DND_AVX2_KERNEL'],
    'avx512': ['-mavx512bw'],
  }
  foreach width, flags : widths
    library_kernels += static_library(
      'kernel_' + width,
      ['kernel_vector.c'] + (width == 'avx2' ? ['plane_kernel.c', 'transform_vector.c'] : []),
      c_args: flags,
      include_directories: [public_include, library_include],
      dependencies: gmp,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
  endforeach
endif
