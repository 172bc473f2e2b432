# What a release promises. The transcript tests run commands.md.
test(
  'compat_client',
  executable(
    'compat_client',
    'declarations.c',
    'test_client.c',
    '../support/harness.c',
    include_directories: [tests_include, public_include],
    link_with: libndice.get_shared_lib(),
    dependencies: [check, gmp, libm],
    build_by_default: false,
  ),
  suite: 'compat',
  timeout: 300,
  verbose: true,
)

# It reads an ELF file.
if host_machine.system() == 'linux'
  test(
    'compat_symbols',
    find_program('symbols.sh'),
    args: libndice.get_shared_lib(),
    suite: 'compat',
    verbose: true,
  )
endif
