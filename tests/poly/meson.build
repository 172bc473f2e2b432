test_programs += ['poly/multiply', 'poly/tables', 'poly/bounds']
support_sources += files('samples.c')
