support_sources += files('compare.c', 'compare_rows.c')
test_programs += ['plan/identities', 'plan/limits', 'plan/misuse']
test_programs += ['plan/sums', 'plan/threads', 'plan/windows']
