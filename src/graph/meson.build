library_sources += files('deferred.c', 'draw.c', 'graph.c', 'lower.c')
