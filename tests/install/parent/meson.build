project('parent', 'c')

options = {}
foreach name : ['buildtype', 'optimization', 'c_std', 'warning_level', 'libdir']
  options += {name: get_option(name)}
endforeach

ndice = dependency('ndice', version: '>=1.0', fallback: 'ndice')

foreach name, value : options
  assert(get_option(name) == value, 'ndice changed the option ' + name)
endforeach

executable('client', 'client.c', dependencies: ndice)
