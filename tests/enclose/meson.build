test_programs += ['enclose/balls', 'enclose/batches', 'enclose/coarse', 'enclose/draws', 'enclose/huge', 'enclose/sums', 'enclose/tilted', 'enclose/unlike']
