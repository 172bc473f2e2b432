test_programs += ['read/reading']
