command_arguments = []
foreach symbol, header : {'sched_getaffinity': 'sched.h', 'F_SETPIPE_SZ': 'fcntl.h'}
  if cc.has_header_symbol(header, symbol, args: '-D_GNU_SOURCE')
    command_arguments += '-DHAVE_' + symbol.to_upper()
  endif
endforeach

subdir('verify')

ndice = executable(
  'ndice',
  files(
    'distribution.c',
    'expression.c',
    'help.c',
    'job.c',
    'main.c',
    'option_table.c',
    'options.c',
    'output.c',
    'progress.c',
    'question.c',
    'refusal.c',
    'report.c',
    'stats.c',
    'sweep.c',
    'terminal.c',
    'values.c',
  ),
  verify_sources,
  include_directories: library_include,
  c_args: command_arguments,
  dependencies: [ndice_dep, libm],
  install: true,
)
