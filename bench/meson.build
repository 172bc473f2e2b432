# Debian's FLINT 2.9 has no pkg-config file.
flint = cc.find_library('flint', has_headers: 'flint/fmpz_poly.h')
gp = find_program('gp')

# Each contender is a program of its own, so that its peak memory is its own.
contenders = {
  'NDICE_COMMAND': ndice,
  'NDICE_TABLE': executable('ndice-table', 'ndice_table.c', 'contender.c', dependencies: ndice_dep),
  'PLAIN_TABLE': executable('plain-table', 'plain_table.c', 'contender.c', dependencies: gmp),
  'FLINT_RIVAL': executable('flint-rival', 'flint_rival.c', 'contender.c', dependencies: [flint, gmp]),
  'FLOAT_RIVAL': executable('float-rival', 'float_rival.c'),
  'EMPTY': executable(
    'empty',
    'empty.c',
    link_whole: libndice.get_static_lib(),
    dependencies: [gmp, mpfr, threads, libm],
  ),
}

paths = configuration_data()
paths.set_quoted('GP_PATH', gp.full_path())
paths.set_quoted('GP_SCRIPT_PATH', meson.current_source_dir() / 'pari_table.gp')
programs = []
foreach name, program : contenders
  paths.set_quoted(name + '_PATH', program.full_path())
  programs += program
endforeach
paths.set_quoted('SCRATCH_PATH', meson.current_build_dir())
paths.set_quoted('VERIFY_INPUTS_PATH', meson.current_source_dir() / 'verify_inputs.sh')
paths.set_quoted('PYTHON_PATH', get_option('python'))
paths.set_quoted('PYTHON_PACKAGE_PATH', meson.project_build_root() / 'python')
paths.set_quoted('PYTHON_SCRIPT_PATH', meson.current_source_dir() / 'time_python.py')
programs += get_variable('python_package', [])
configure_file(output: 'paths.h', configuration: paths)

programs += executable('bench', 'main.c', 'jobs.c', 'contest.c', 'measure.c', dependencies: libm)
alias_target('benchmarks', programs)
