library_sources += files('array.c', 'binomial.c', 'cause.c', 'error.c', 'findings.c', 'judge.c', 'verdict.c')
