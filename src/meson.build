library_include = include_directories('.')
library_sources = []
library_arguments = []
library_kernels = []

# A folder includes only from those before it.
subdir('base')
subdir('number')
subdir('poly')
subdir('poly/residues')
subdir('enclose')
subdir('notation')
subdir('graph')
subdir('dist')
subdir('push')
subdir('plan')
subdir('render')
subdir('oracle')
subdir('verify')

libndice = both_libraries(
  'ndice',
  library_sources,
  c_args: library_arguments,
  link_whole: library_kernels,
  include_directories: [public_include, library_include],
  dependencies: [gmp, mpfr, threads, libm],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: not is_wheel,
)

# Static, so that the command runs from any prefix and the tests see hidden symbols.
ndice_dep = declare_dependency(
  link_with: libndice.get_static_lib(),
  include_directories: public_include,
  dependencies: [gmp, mpfr, threads, libm],
)
meson.override_dependency('ndice', ndice_dep)

subdir('cli')
