support_sources += files('shell.c')
test_programs += ['cli/transcripts', 'cli/values']
