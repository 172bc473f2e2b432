support_sources += files('chain.c', 'formula_random.c', 'formula_table.c', 'model.c', 'rolls.c', 'spelling.c', 'table.c')
test_programs += ['reference/model']
