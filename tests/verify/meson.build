test_programs += ['verify/arrays', 'verify/sampler']
