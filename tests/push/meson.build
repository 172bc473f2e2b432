test_programs += ['push/depth', 'push/pieces', 'push/rules', 'push/sampling']
