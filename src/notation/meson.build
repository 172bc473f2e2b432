library_sources += files(
  'characters.c',
  'expr.c',
  'faces.c',
  'lexer.c',
  'parser.c',
  'printer.c',
  'refusals.c',
  'storage.c',
)
