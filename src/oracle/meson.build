library_sources += files('array.c', 'cause.c', 'error.c', 'findings.c', 'judge.c', 'verdict.c')
