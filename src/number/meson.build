library_sources += files('format.c', 'interval.c', 'rational.c', 'round.c', 'scale.c', 'shortest.c')
