foreach target : ['notation', 'reader']
  fuzz_settings = {
    'include_directories': [tests_include, library_include],
    'link_with': support,
    'dependencies': [check, ndice_dep],
    'build_by_default': false,
  }
  test(
    'fuzz_' + target,
    executable('replay_' + target, target + '.c', 'replay.c', kwargs: fuzz_settings),
    env: {'NDICE_CORPUS': meson.current_source_dir() / 'corpus' / target / '*'},
    suite: 'fuzz',
    timeout: 300,
    verbose: true,
  )
  # For scripts/fuzz.
  if cc.get_id() == 'clang'
    executable('fuzz_' + target, target + '.c', link_args: '-fsanitize=fuzzer', kwargs: fuzz_settings)
  endif
endforeach
