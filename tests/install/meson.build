install_settings = {'env': test_environment, 'suite': 'install', 'timeout': 1200, 'verbose': true}

test('install_manual', find_program('manual.sh'), depends: ndice, kwargs: install_settings)

# An instrumented library does not link into a plain program.
if get_option('b_sanitize') != 'none' or get_option('b_coverage')
  subdir_done()
endif

install_folders = []
foreach folder : ['bindir', 'libdir', 'datadir']
  install_folders += get_option('prefix') / get_option(folder)
endforeach
install_folders += scdoc.found() ? get_option('prefix') / get_option('mandir') : ''

test(
  'install_prefix',
  find_program('prefix.sh'),
  args: [meson.project_build_root(), meson.project_version(), install_folders],
  depends: [ndice, libndice.get_shared_lib(), libndice.get_static_lib(), man_pages],
  kwargs: install_settings,
)
test('install_subproject', find_program('subproject.sh'), kwargs: install_settings)
