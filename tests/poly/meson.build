test_programs += ['poly/multiply', 'poly/tables', 'poly/bounds', 'poly/mid_table', 'poly/planes']
support_sources += files('samples.c')
