test_programs += ['oracle/judge']
