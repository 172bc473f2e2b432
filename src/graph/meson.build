library_sources += files('graph.c', 'lower.c')
