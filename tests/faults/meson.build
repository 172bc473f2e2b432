# Both read Linux's own accounts: the linker's wrapping, and the peak in KiB.
if host_machine.system() != 'linux'
  subdir_done()
endif

wrapping = []
foreach name : ['malloc', 'calloc', 'realloc', 'posix_memalign', 'strdup', 'strndup', 'free']
  wrapping += '-Wl,--wrap=' + name
endforeach
test_programs += ['faults/allocation']
test_link_arguments += {'faults/allocation': wrapping}

# A sanitizer's own memory would swamp the peak.
if get_option('b_sanitize') == 'none'
  test_programs += ['faults/bounded', 'faults/peak']
endif
