man_pages = []
scdoc = find_program('scdoc', native: true, required: false)
if scdoc.found()
  man_pages += custom_target(
    input: 'ndice.1.scd',
    output: 'ndice.1',
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
