test_programs += ['notation/parser', 'notation/numbers']
