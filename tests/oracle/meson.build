test_programs += ['oracle/errors', 'oracle/judge']
test_programs += ['verify/arrays', 'verify/sampler']
