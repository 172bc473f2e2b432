support_sources += files('shell.c')
test_programs += ['cli/splitting', 'cli/transcripts', 'cli/values', 'cli/verdicts']
