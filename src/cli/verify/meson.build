verify_sources = files('child.c', 'input.c', 'sweep.c', 'verify.c')
