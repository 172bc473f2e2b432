tests_include = include_directories('.')
support_sources = files('support/harness.c')

# Each folder adds its programs: 'folder/name' is built from folder/test_name.c.
test_programs = []
test_link_arguments = {}
subdir('number')
subdir('poly')
subdir('enclose')
subdir('notation')
subdir('reference')
subdir('plan')
subdir('dist')
subdir('push')
subdir('oracle')
subdir('verify')
subdir('render')
subdir('cli')
subdir('read')
subdir('faults')

support = static_library(
  'support',
  support_sources,
  include_directories: [tests_include, library_include],
  dependencies: [check, ndice_dep],
  build_by_default: false,
)

test_environment = environment({
  'NDICE': ndice.full_path(),
  'NDICE_SOURCE': meson.project_source_root(),
})

subdir('compat')
subdir('docs')
subdir('fuzz')
subdir('install')

foreach program : test_programs
  parts = program.split('/')
  test(
    program.underscorify(),
    executable(
      program.underscorify(),
      parts[0] / 'test_' + parts[1] + '.c',
      include_directories: [tests_include, library_include],
      link_with: support,
      link_args: test_link_arguments.get(program, []),
      dependencies: [check, ndice_dep],
      build_by_default: false,
    ),
    depends: ndice,
    env: test_environment,
    suite: parts[0],
    priority: program == 'cli/transcripts' ? 1 : 0, # the longest starts first
    timeout: 1200,
    verbose: true,
  )
endforeach
