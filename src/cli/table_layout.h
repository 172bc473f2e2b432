/* Fits cells of ASCII text and a bar into the lines of a terminal. */
#ifndef CLI_TABLE_LAYOUT_H
#define CLI_TABLE_LAYOUT_H

#include <stdio.h>

#include "question.h"
#include "terminal.h"

typedef struct {
    terminal screen;
    size_t count;
    size_t widths[MAX_COLUMNS + 1];
    bool may_shorten; /* the last two columns, which are then a fraction and a decimal */
    bool has_bars;
    size_t bar_width;
    bool is_narrowed; /* so that some numbers will be shortened */
} table_layout;

/* A row's cells come one after another, each ended by NUL. */

/* Widens the columns to hold a row. Returns the end of the cells. */
const char *layout_measure(table_layout *layout, const char *cells);

/* Settles the widths, after the measuring and before the printing. */
void layout_fit(table_layout *layout);

void layout_print_title(const table_layout *layout, FILE *page, const char *title,
                        const char *note);

/* The bar's length is a share from 0 to 1. Returns the end of the cells. */
const char *layout_print_row(const table_layout *layout, FILE *page, const char *cells, double bar);

#endif
