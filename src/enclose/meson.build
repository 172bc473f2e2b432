library_sources += files('ball.c', 'batch.c', 'coins.c', 'cost.c', 'draw.c', 'enclose.c', 'frame.c', 'generating.c', 'peak.c', 'points.c', 'sampling.c', 'spectrum.c', 'tilt.c', 'urn_tail.c')
