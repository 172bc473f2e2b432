library_sources += files(
  'chart.c',
  'chart_range.c',
  'curve.c',
  'document.c',
  'estimate.c',
  'records.c',
  'side_by_side.c',
  'statistics.c',
  'svg.c',
  'table.c',
  'table_layout.c',
)
