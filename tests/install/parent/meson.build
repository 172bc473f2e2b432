project('parent', 'c', default_options: ['c_std=gnu17', 'warning_level=1'])

ndice = dependency('ndice', version: '>=1.0', fallback: 'ndice')

foreach name, value : {'buildtype': 'debug', 'optimization': '0', 'c_std': 'gnu17', 'warning_level': '1'}
  assert(get_option(name) == value, 'ndice changed the option ' + name)
endforeach

executable('client', 'client.c', dependencies: ndice)
