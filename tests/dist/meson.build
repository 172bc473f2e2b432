support_sources += files('statistics.c')
test_programs += ['dist/endless', 'dist/grammar', 'dist/known']
