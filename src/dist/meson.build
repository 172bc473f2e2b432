library_sources += files(
  'dist.c',
  'evaluate.c',
  'linear.c',
  'mixture.c',
  'modifiers.c',
  'moments.c',
  'operations.c',
  'pool.c',
  'range.c',
  'reach.c',
  'shape.c',
  'trial.c',
)
