test_programs += ['push/pieces', 'push/rules', 'push/sampling']
