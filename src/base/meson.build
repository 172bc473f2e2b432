library_sources += files(
  'budget.c',
  'buffer.c',
  'columns.c',
  'context.c',
  'memory.c',
  'mpfr_state.c',
  'progress.c',
  'text.c',
  'workers.c',
)

if cc.has_header_symbol('sys/mman.h', 'MADV_HUGEPAGE', args: '-D_GNU_SOURCE')
  library_arguments += '-DND_HAVE_HUGE_PAGES'
endif
