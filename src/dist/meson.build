library_sources += files('dist.c', 'linear.c', 'range.c')
