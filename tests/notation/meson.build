test_programs += ['notation/joining', 'notation/parser', 'notation/numbers', 'notation/refusals', 'notation/round_trip']
support_sources += files('trees.c')
