support_sources += files('compare.c', 'compare_rows.c')
test_programs += ['plan/identities', 'plan/limits', 'plan/sums', 'plan/threads']
