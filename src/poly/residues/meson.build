library_sources += files('digits.c', 'products.c', 'residues.c', 'ring.c', 'steps.c')
