/* Fits cells of ASCII text and a bar into the lines of a terminal. */
#ifndef CLI_TABLE_LAYOUT_H
#define CLI_TABLE_LAYOUT_H

#include <stdio.h>

#include "question.h"
#include "terminal.h"

typedef struct {
    terminal screen;
    size_t count;
    size_t widths[MAX_COLUMNS + 2];
    bool may_shorten; /* the last two columns, which are then a fraction and a decimal */
    bool has_bars;
    size_t bar_width;
    bool is_narrowed; /* so that some numbers will be shortened */
} table_layout;

typedef struct {
    double length; /* 1 fills the bar's column */
    size_t roll;   /* whose it is, which picks the colour */
} bar;

/* A row's cells come one after another, each ended by NUL. */
ndice_status add_cell(ndice_buffer *cells, const char *text);

/* A cell with the ends of an expression, enough to tell it from its neighbours as a rule. */
ndice_status add_name_cell(ndice_buffer *cells, const char *name);

/* Widens the columns to hold a row. Returns the end of the cells. */
const char *layout_measure(table_layout *layout, const char *cells);

/* Settles the widths, after the measuring and before the printing. */
void layout_fit(table_layout *layout);

void layout_print_title(const table_layout *layout, FILE *file, char *const *names, size_t count,
                        const char *note);

/* Says how to see the numbers whole, if any are shortened. */
void layout_print_note(const table_layout *layout, FILE *file);

/* Returns the end of the cells. */
const char *layout_print_row(const table_layout *layout, FILE *file, const char *cells, bar drawn);

#endif
