support_sources += files('model.c', 'rolls.c', 'spelling.c', 'table.c')
test_programs += ['reference/model']
