subdir('read')

library_sources += files(
  'arrays.c',
  'case.c',
  'causes.c',
  'convention.c',
  'fixture.c',
  'json_report.c',
  'number.c',
  'report.c',
  'sampler.c',
  'samples/histogram.c',
  'samples/nested.c',
  'samples/rows.c',
  'samples/stream.c',
  'subject.c',
  'table.c',
  'text_report.c',
  'verifier.c',
  'verify.c',
  'wording.c',
)
