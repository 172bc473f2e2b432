support_sources += reader_sources
test_programs += ['read/reading']
