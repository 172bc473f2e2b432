test_programs += ['read/layouts', 'read/reading', 'read/samples']
