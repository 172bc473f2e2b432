library_sources += files('die.c')
