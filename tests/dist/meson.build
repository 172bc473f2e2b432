support_sources += files('statistics.c')
test_programs += ['dist/endless', 'dist/evaluator', 'dist/grammar', 'dist/hands', 'dist/known', 'dist/loops']
