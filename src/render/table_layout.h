/* Fits cells of ASCII text and a bar into the lines of a terminal. */
#ifndef ND_RENDER_TABLE_LAYOUT_H
#define ND_RENDER_TABLE_LAYOUT_H

#include "base/buffer.h"

enum {
    ND_MAX_COLUMNS = 64, /* of one roll, once its fractions are split */
    ND_MAX_RESULT_CELLS = 100,
    ND_MAX_CELLS = ND_MAX_COLUMNS + ND_MAX_RESULT_CELLS + 2 /* with n and the roll's name */
};

/* A line is held as its cells, each ended by NUL, and then the bytes of its bar. */
typedef struct {
    double chance;
    size_t roll; /* whose it is, which picks the colour */
} nd_bar;

typedef struct {
    size_t width;   /* of the screen */
    unsigned flags; /* the document's */
    size_t held_lines;
    size_t count; /* of cells in a line */
    size_t widths[ND_MAX_CELLS];
    bool may_shorten; /* the last two cells, which are then a fraction and a decimal */
    bool has_bars;
    size_t bar_width;
    double peak;      /* the chance that fills a bar */
    bool is_narrowed; /* so that some numbers will be shortened */
} nd_table_layout;

void nd_add_cell(ndice_buffer *cells, const char *text);

/* A cell with the ends of an expression, enough to tell it from its neighbours as a rule. */
void nd_add_name_cell(ndice_buffer *cells, const char *name);

/* Widens the columns and raises the peak to hold these lines. */
void nd_layout_measure(nd_table_layout *layout, const ndice_buffer *lines);

/* Fixes the widths, after the measuring and before the printing. */
void nd_layout_fit(nd_table_layout *layout);

void nd_layout_print_title(const nd_table_layout *layout, ndice_buffer *to, char *const *names,
                           size_t count, const char *note);

/* Says how to see the numbers whole, if any are shortened. */
void nd_layout_print_note(const nd_table_layout *layout, ndice_buffer *to);

void nd_layout_print_lines(const nd_table_layout *layout, ndice_buffer *to,
                           const ndice_buffer *lines);

#endif
