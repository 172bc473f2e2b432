test_programs += ['push/rules', 'push/sampling']
