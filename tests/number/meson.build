test_programs += ['number/bounds', 'number/format', 'number/interval', 'number/kernels', 'number/outward', 'number/transform']
