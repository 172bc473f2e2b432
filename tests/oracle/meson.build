test_programs += ['oracle/errors', 'oracle/judge']
