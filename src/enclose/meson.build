library_sources += files('ball.c', 'enclose.c', 'frame.c', 'generating.c', 'spectrum.c', 'tilt.c')
