#include "table_layout.h"

#include <math.h>
#include <string.h>

#include "report.h"

enum {
    GAP = 2,
    MIN_BAR = 10,
    MAX_BAR = 100,
    MAX_NAME = 20,
    ELLIPSIS = 3,
    MIN_NUMBER = ELLIPSIS + 2,
    MIN_FRACTION = 2 * MIN_NUMBER + 1,
    MIN_DECIMAL = 14 /* holds five digits and an exponent of six */
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t most(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t left_after(size_t room, size_t used)
{
    return room - least(room, used);
}

ndice_status add_cell(ndice_buffer *cells, const char *text)
{
    return ndice_buffer_append(cells, text, strlen(text) + 1);
}

ndice_status add_name_cell(ndice_buffer *cells, const char *name)
{
    const size_t length = strlen(name);
    if (length <= MAX_NAME)
        return add_cell(cells, name);
    const int half = (MAX_NAME - ELLIPSIS) / 2;
    char ends[MAX_NAME + 1];
    (void)snprintf(ends, sizeof ends, "%.*s...%.*s", half, name, half, name + length - half);
    return add_cell(cells, ends);
}

const char *layout_measure(table_layout *layout, const char *cells)
{
    for (size_t i = 0; i < layout->count; i++) {
        const size_t length = strlen(cells);
        layout->widths[i] = most(layout->widths[i], length);
        cells += length + 1;
    }
    return cells;
}

static size_t text_width(const table_layout *layout)
{
    size_t width = GAP * (layout->count - 1);
    for (size_t i = 0; i < layout->count; i++)
        width += layout->widths[i];
    return width;
}

/* The bar gets a quarter of the screen, and the two numbers share the rest. */
static void narrow_numbers(table_layout *layout)
{
    size_t *fraction = &layout->widths[layout->count - 2];
    size_t *decimal = fraction + 1;
    const size_t bar_room = layout->has_bars ? GAP + least(layout->screen.width / 4, MAX_BAR) : 0;
    const size_t before = text_width(layout);
    const size_t others = before - *fraction - *decimal;
    const size_t room = left_after(layout->screen.width, others + bar_room);
    *decimal = least(*decimal, most(MIN_DECIMAL, most(room / 2, left_after(room, *fraction))));
    *fraction = least(*fraction, most(MIN_FRACTION, left_after(room, *decimal)));
    layout->is_narrowed = text_width(layout) < before;
}

void layout_fit(table_layout *layout)
{
    const size_t width = layout->screen.width;
    if (layout->may_shorten && text_width(layout) + (layout->has_bars ? GAP + MIN_BAR : 0) > width)
        narrow_numbers(layout);
    if (layout->has_bars)
        layout->bar_width = least(left_after(width, text_width(layout) + GAP), MAX_BAR);
}

/* Prints at most `width` characters, with dots for the middle of a longer text. An exponent stays
 * whole if it can. */
static void print_within(FILE *file, const char *text, size_t length, size_t width)
{
    if (length <= width) {
        (void)fwrite(text, 1, length, file);
        return;
    }
    const size_t kept = width - ELLIPSIS;
    const char *exponent = memchr(text, 'e', length);
    const size_t exponent_length = exponent ? (size_t)(text + length - exponent) : 0;
    const size_t tail = most(kept / 2, exponent_length < kept ? exponent_length : 0);
    (void)fprintf(file, "%.*s...%.*s", (int)(kept - tail), text, (int)tail, text + length - tail);
}

/* Fills the width exactly. The halves of a fraction are shortened apart, so its slash shows. */
static void print_shortened(FILE *file, const char *text, size_t length, size_t width)
{
    const char *slash = memchr(text, '/', length);
    if (slash) {
        const size_t top = (size_t)(slash - text);
        const size_t top_width = least(top, (width - 1) / 2);
        print_within(file, text, top, top_width);
        (void)fputc('/', file);
        width -= top_width + 1;
        length -= top + 1;
        text = slash + 1;
    }
    print_within(file, text, length, width);
}

static void print_style(const table_layout *layout, FILE *file, const char *code)
{
    if (layout->screen.has_colour)
        (void)fprintf(file, "\033[%sm", code);
}

void layout_print_title(const table_layout *layout, FILE *file, char *const *names, size_t count,
                        const char *note)
{
    for (size_t i = 0; i < count; i++) {
        const char *before = i > 0 ? "vs " : "";
        const char *after = i + 1 == count ? note : "";
        const size_t room = left_after(layout->screen.width, strlen(before) + strlen(after));
        (void)fputs(before, file);
        print_style(layout, file, "1");
        print_within(file, names[i], strlen(names[i]), most(MIN_FRACTION, room));
        print_style(layout, file, "0");
        (void)fprintf(file, "%s\n", after);
    }
}

void layout_print_note(const table_layout *layout, FILE *file)
{
    if (layout->is_narrowed)
        (void)fputs("Shortened to fit. To see every digit, add --format tsv.\n", file);
}

static void print_bar(const table_layout *layout, FILE *file, bar drawn, size_t room)
{
    static const char *const colours[] = {"36", "33", "35", "34"};
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const size_t steps = layout->screen.has_unicode ? 8 : 1;
    const size_t length = least(
        (size_t)lround(fmin(drawn.length, 1) * (double)(layout->bar_width * steps)), room * steps);
    if (length == 0)
        return;
    (void)fprintf(file, "%*s", GAP, "");
    print_style(layout, file, colours[drawn.roll % LENGTH(colours)]);
    for (size_t i = 0; i < length / steps; i++)
        (void)fputs(layout->screen.has_unicode ? "█" : "#", file);
    (void)fputs(eighths[length % steps], file);
    print_style(layout, file, "0");
}

const char *layout_print_row(const table_layout *layout, FILE *file, const char *cells, bar drawn)
{
    size_t used = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const size_t length = strlen(cells);
        const size_t gap = i > 0 ? GAP : 0;
        /* Padding cannot align a column that wraps. */
        const size_t width = layout->widths[i] <= layout->screen.width || layout->may_shorten
                                 ? layout->widths[i]
                                 : 0;
        (void)fprintf(file, "%*s", (int)(gap + left_after(width, length)), "");
        if (layout->may_shorten && i + 2 >= layout->count && length > width &&
            width >= MIN_FRACTION) {
            print_shortened(file, cells, length, width);
            used += gap + width;
        } else {
            (void)fwrite(cells, 1, length, file);
            used += gap + most(width, length);
        }
        cells += length + 1;
    }
    print_bar(layout, file, drawn, left_after(layout->screen.width, used + GAP));
    (void)fputc('\n', file);
    return cells;
}
