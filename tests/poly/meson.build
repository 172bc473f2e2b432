test_programs += ['poly/multiply', 'poly/tables', 'poly/bounds', 'poly/mid_table', 'poly/planes']
test_programs += 'poly/cyclic'
support_sources += files('samples.c')
