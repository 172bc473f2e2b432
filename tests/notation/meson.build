test_programs += [
  'notation/constructs',
  'notation/joining',
  'notation/numbers',
  'notation/parser',
  'notation/refusals',
  'notation/round_trip',
]
support_sources += files('trees.c')
