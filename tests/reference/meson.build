support_sources += files('spelling.c')
