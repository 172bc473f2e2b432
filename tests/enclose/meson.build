test_programs += ['enclose/balls', 'enclose/coarse', 'enclose/huge', 'enclose/sums', 'enclose/tilted']
