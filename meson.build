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

gmp = dependency('gmp', version: '>=6.2')
mpfr = dependency('mpfr', version: '>=4.0')
threads = dependency('threads')
libm = cc.find_library('m', required: false)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DNDICE_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

public_include = include_directories('include')
install_headers('include/ndice.h')
install_data(
  'scripts/completion.bash',
  rename: 'ndice',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)

subdir('src')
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
