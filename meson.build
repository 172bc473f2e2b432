project(
  'ndice',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.62',
  # On Debian without dpkg-dev, Meson picks lib64, where neither ld.so nor pkg-config looks.
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'libdir=lib'],
)

cc = meson.get_compiler('c')
if cc.sizeof('unsigned long') != 8 or cc.sizeof('__int128') != 16
  error('ndice needs a 64-bit POSIX platform, with GCC or Clang')
endif

gmp = dependency('gmp', version: '>=6.2', required: false)
mpfr = dependency('mpfr', version: '>=4.0', required: false)
if not gmp.found() or not mpfr.found()
  error(
    'ndice needs GMP 6.2 and MPFR 4.0 or later, with their headers, and pkg-config to find them.',
    'On Debian or Ubuntu: apt install pkg-config libgmp-dev libmpfr-dev',
  )
endif
threads = dependency('threads')
libm = cc.find_library('m', required: false)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DNDICE_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

public_include = include_directories('include')

# A wheel holds the Python package and the command, each with the library linked in.
is_wheel = get_option('wheel')
subdir('src')
if is_wheel or get_option('python') != ''
  subdir('python')
endif
if is_wheel
  subdir_done()
endif

install_headers('include/ndice.h')
install_data(
  'scripts/completion.bash',
  rename: 'ndice',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)

import('pkgconfig').generate(libndice, description: 'Exact distributions of dice', requires: gmp)

subdir('docs')

# A parent that turns every automatic feature on is not asking for these tests.
if meson.is_subproject()
  subdir_done()
endif

check = dependency('check', required: get_option('tests'))
if check.found()
  subdir('tests')
endif
if get_option('bench').enabled()
  subdir('bench')
endif
