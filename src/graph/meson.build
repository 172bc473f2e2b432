library_sources += files(
  'deferred.c',
  'draw.c',
  'graph.c',
  'loop.c',
  'lower.c',
  'lower_hands.c',
  'periodic.c',
)
