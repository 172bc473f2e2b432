test_programs += ['poly/multiply', 'poly/tables', 'poly/bounds', 'poly/mid_table']
support_sources += files('samples.c')
