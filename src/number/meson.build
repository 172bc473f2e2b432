library_sources += files(
  'decimal.c',
  'floats.c',
  'format.c',
  'interval.c',
  'kernel_portable.c',
  'limbs.c',
  'logarithm.c',
  'parse.c',
  'rational.c',
  'reduce.c',
  'round.c',
  'scale.c',
  'shortest.c',
  'strip.c',
)

# The vector kernel is compiled once for each width, and chosen at run time.
if host_machine.cpu_family() == 'x86_64'
  library_arguments += '-DND_HAVE_X86_KERNELS'
  foreach width, flags : {'avx2': ['-mavx2', '-mfma'], 'avx512': ['-mavx512bw']}
    library_kernels += static_library(
      'kernel_' + width,
      'kernel_vector.c',
      c_args: flags,
      include_directories: [public_include, library_include],
      dependencies: gmp,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
  endforeach
endif
