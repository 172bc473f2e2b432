test_programs += ['push/rules']
