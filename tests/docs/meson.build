example_compiler = cc.cmd_array() + get_option('c_args') + get_option('c_link_args')
if get_option('b_sanitize') != 'none'
  example_compiler += '-fsanitize=' + get_option('b_sanitize')
endif

test(
  'docs_examples',
  find_program('examples.sh'),
  args: [libndice.get_shared_lib(), example_compiler],
  env: test_environment,
  suite: 'docs',
  timeout: 1200,
  verbose: true,
)
