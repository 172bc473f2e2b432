# Without `wheel`, the package is put together in the build folder, for the tests and benchmarks.
package_files = [
  '__init__.py',
  '_builders.py',
  '_core.pyi',
  '_errors.py',
  '_numbers.py',
  '_options.py',
  '_roll.py',
  '_values.py',
  'py.typed',
  'testing.py',
]

python_package = [
  python.extension_module(
    '_core',
    core_sources,
    include_directories: library_include,
    # Another copy of libndice in the same process must not stand in for this one.
    link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
    dependencies: [ndice_dep, python.dependency()],
    subdir: 'ndice',
    install: is_wheel,
  ),
]

if is_wheel
  python.install_sources(package_files, pure: false, subdir: 'ndice')
else
  foreach name : package_files
    python_package += custom_target(
      input: name,
      output: name,
      command: ['cp', '@INPUT@', '@OUTPUT@'],
      build_by_default: true,
    )
  endforeach
endif
