test_programs += ['notation/parser', 'notation/numbers', 'notation/refusals', 'notation/round_trip']
support_sources += files('trees.c')
