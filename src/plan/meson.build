library_sources += files(
  'cursor.c',
  'estimate.c',
  'job.c',
  'one_call.c',
  'query.c',
  'row.c',
  'rows.c',
  'text_cost.c',
  'whole_table.c',
  'write.c',
)
