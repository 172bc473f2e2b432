support_sources += files('formula_random.c', 'formula_table.c', 'model.c', 'rolls.c', 'spelling.c', 'table.c')
test_programs += ['reference/model']
