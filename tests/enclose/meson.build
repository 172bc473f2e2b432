test_programs += ['enclose/balls', 'enclose/huge', 'enclose/sums', 'enclose/tilted']
