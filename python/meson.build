python = import('python').find_installation(get_option('python'))
core_sources = files('core/call.c', 'core/integers.c', 'core/module.c')
core_sources += files('core/questions.c', 'core/rolls.c', 'core/rows.c')
subdir('ndice')

if is_wheel
  subdir_done()
endif

alias_target('python-package', python_package)
test(
  'python',
  python,
  args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'tests'],
  depends: python_package,
  env: {'PYTHONPATH': meson.current_build_dir(), 'PYTHONDONTWRITEBYTECODE': '1'},
  suite: 'python',
  timeout: 600,
  verbose: true,
)
