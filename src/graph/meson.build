library_sources += files('deferred.c', 'graph.c', 'lower.c')
