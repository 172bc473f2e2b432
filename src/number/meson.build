library_sources += files('format.c', 'interval.c', 'rational.c', 'round.c', 'scale.c', 'shortest.c')
library_sources += files('limbs.c', 'parse.c', 'reduce.c')
