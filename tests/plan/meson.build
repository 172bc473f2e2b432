support_sources += files('compare.c', 'compare_rows.c')
test_programs += ['plan/identities', 'plan/limits', 'plan/meter', 'plan/misuse', 'plan/roll']
test_programs += ['plan/residues', 'plan/sums', 'plan/threads', 'plan/visit', 'plan/windows']
