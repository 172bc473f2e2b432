#include "table_layout.h"

#include <math.h>
#include <string.h>

enum {
    GAP = 2,
    MIN_BAR = 10,
    MAX_BAR = 100,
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
    const size_t bar = layout->has_bars ? GAP + least(layout->screen.width / 4, MAX_BAR) : 0;
    const size_t before = text_width(layout);
    const size_t others = before - *fraction - *decimal;
    const size_t room = left_after(layout->screen.width, others + bar);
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
static void print_within(FILE *page, const char *text, size_t length, size_t width)
{
    if (length <= width) {
        (void)fwrite(text, 1, length, page);
        return;
    }
    const size_t kept = width - ELLIPSIS;
    const char *exponent = memchr(text, 'e', length);
    const size_t exponent_length = exponent ? (size_t)(text + length - exponent) : 0;
    const size_t tail = most(kept / 2, exponent_length < kept ? exponent_length : 0);
    (void)fprintf(page, "%.*s...%.*s", (int)(kept - tail), text, (int)tail, text + length - tail);
}

/* Fills the width exactly. The halves of a fraction are shortened apart, so its slash shows. */
static void print_shortened(FILE *page, const char *text, size_t length, size_t width)
{
    const char *slash = memchr(text, '/', length);
    if (slash) {
        const size_t top = (size_t)(slash - text);
        const size_t top_width = least(top, (width - 1) / 2);
        print_within(page, text, top, top_width);
        (void)fputc('/', page);
        width -= top_width + 1;
        length -= top + 1;
        text = slash + 1;
    }
    print_within(page, text, length, width);
}

static void print_style(const table_layout *layout, FILE *page, const char *code)
{
    if (layout->screen.has_colour)
        (void)fprintf(page, "\033[%sm", code);
}

void layout_print_title(const table_layout *layout, FILE *page, const char *title, const char *note)
{
    print_style(layout, page, "1");
    print_within(page, title, strlen(title),
                 most(MIN_FRACTION, left_after(layout->screen.width, strlen(note))));
    print_style(layout, page, "0");
    (void)fprintf(page, "%s\n", note);
}

static void print_bar(const table_layout *layout, FILE *page, double share, size_t room)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const size_t steps = layout->screen.has_unicode ? 8 : 1;
    const size_t length =
        least((size_t)lround(share * (double)(layout->bar_width * steps)), room * steps);
    if (length == 0)
        return;
    (void)fprintf(page, "%*s", GAP, "");
    print_style(layout, page, "36");
    for (size_t i = 0; i < length / steps; i++)
        (void)fputs(layout->screen.has_unicode ? "█" : "#", page);
    (void)fputs(eighths[length % steps], page);
    print_style(layout, page, "0");
}

const char *layout_print_row(const table_layout *layout, FILE *page, const char *cells, double bar)
{
    size_t used = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const size_t length = strlen(cells);
        const size_t gap = i > 0 ? GAP : 0;
        /* Padding cannot align a column that wraps. */
        const size_t width = layout->widths[i] <= layout->screen.width || layout->may_shorten
                                 ? layout->widths[i]
                                 : 0;
        (void)fprintf(page, "%*s", (int)(gap + left_after(width, length)), "");
        if (layout->may_shorten && i + 2 >= layout->count && length > width &&
            width >= MIN_FRACTION) {
            print_shortened(page, cells, length, width);
            used += gap + width;
        } else {
            (void)fwrite(cells, 1, length, page);
            used += gap + most(width, length);
        }
        cells += length + 1;
    }
    print_bar(layout, page, bar, left_after(layout->screen.width, used + GAP));
    (void)fputc('\n', page);
    return cells;
}
