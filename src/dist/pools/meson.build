library_sources += files('pattern.c', 'replay.c')
