/* Shares a screen among the columns and the bar, and shortens what does not fit. */
#include "render/table_layout.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"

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

void nd_add_cell(ndice_buffer *cells, const char *text)
{
    nd_buffer_add(cells, text, strlen(text) + 1);
}

void nd_add_name_cell(ndice_buffer *cells, const char *name)
{
    const size_t length = strlen(name);
    const int half = (MAX_NAME - ELLIPSIS) / 2;
    if (length > MAX_NAME)
        nd_buffer_add_format(cells, "%.*s...", half, name);
    nd_add_cell(cells, length > MAX_NAME ? name + length - half : name);
}

void nd_layout_measure(nd_table_layout *layout, const ndice_buffer *lines)
{
    nd_bar bar;
    for (size_t at = 0; at < lines->length; at += sizeof bar) {
        for (size_t i = 0; i < layout->count; i++) {
            const size_t length = strlen(lines->text + at);
            layout->widths[i] = most(layout->widths[i], length);
            at += length + 1;
        }
        memcpy(&bar, lines->text + at, sizeof bar);
        layout->peak = fmax(layout->peak, bar.chance);
    }
}

static size_t text_width(const nd_table_layout *layout)
{
    size_t width = GAP * (layout->count - 1);
    for (size_t i = 0; i < layout->count; i++)
        width += layout->widths[i];
    return width;
}

/* The bar gets a quarter of the screen, and the two numbers share the rest. */
static void narrow_numbers(nd_table_layout *layout)
{
    size_t *fraction = &layout->widths[layout->count - 2];
    size_t *decimal = fraction + 1;
    const size_t bar_room = layout->has_bars ? GAP + least(layout->width / 4, MAX_BAR) : 0;
    const size_t before = text_width(layout);
    const size_t others = before - *fraction - *decimal;
    const size_t room = left_after(layout->width, others + bar_room);
    *decimal = least(*decimal, most(MIN_DECIMAL, most(room / 2, left_after(room, *fraction))));
    *fraction = least(*fraction, most(MIN_FRACTION, left_after(room, *decimal)));
    layout->is_narrowed = text_width(layout) < before;
}

void nd_layout_fit(nd_table_layout *layout)
{
    const size_t width = layout->width;
    if (layout->may_shorten && text_width(layout) + (layout->has_bars ? GAP + MIN_BAR : 0) > width)
        narrow_numbers(layout);
    if (layout->has_bars)
        layout->bar_width = least(left_after(width, text_width(layout) + GAP), MAX_BAR);
}

/* Prints at most `width` characters, with dots for the middle of a longer text. An exponent stays
 * whole if it can. */
static void print_within(ndice_buffer *to, const char *text, size_t length, size_t width)
{
    if (length <= width) {
        nd_buffer_add(to, text, length);
        return;
    }
    const size_t kept = width - ELLIPSIS;
    const char *exponent = memchr(text, 'e', length);
    const size_t exponent_length = exponent ? (size_t)(text + length - exponent) : 0;
    const size_t tail = most(kept / 2, exponent_length < kept ? exponent_length : 0);
    nd_buffer_add_format(to, "%.*s...%.*s", (int)(kept - tail), text, (int)tail,
                         text + length - tail);
}

/* Fills the width exactly. The halves of a fraction are shortened apart, so its slash shows. */
static void print_shortened(ndice_buffer *to, const char *text, size_t length, size_t width)
{
    const char *slash = memchr(text, '/', length);
    if (slash) {
        const size_t top = (size_t)(slash - text);
        const size_t top_width = least(top, (width - 1) / 2);
        print_within(to, text, top, top_width);
        nd_buffer_add_text(to, "/");
        width -= top_width + 1;
        length -= top + 1;
        text = slash + 1;
    }
    print_within(to, text, length, width);
}

static void print_style(const nd_table_layout *layout, ndice_buffer *to, const char *code)
{
    if (layout->flags & NDICE_DOCUMENT_COLOUR)
        nd_buffer_add_format(to, "\033[%sm", code);
}

void nd_layout_print_title(const nd_table_layout *layout, ndice_buffer *to, char *const *names,
                           size_t count, const char *note)
{
    for (size_t i = 0; i < count; i++) {
        const char *before = i > 0 ? "vs " : "";
        const char *after = i + 1 == count ? note : "";
        const size_t room = left_after(layout->width, strlen(before) + strlen(after));
        nd_buffer_add_text(to, before);
        print_style(layout, to, "1");
        print_within(to, names[i], strlen(names[i]), most(MIN_FRACTION, room));
        print_style(layout, to, "0");
        nd_buffer_add_format(to, "%s\n", after);
    }
}

void nd_layout_print_note(const nd_table_layout *layout, ndice_buffer *to)
{
    if (layout->is_narrowed)
        nd_buffer_add_text(to, "Shortened to fit. To see every digit, add --format tsv.\n");
}

static void print_bar(const nd_table_layout *layout, ndice_buffer *to, nd_bar drawn, size_t room)
{
    static const char *const colours[] = {"36", "33", "35", "34"};
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const bool has_unicode = layout->flags & NDICE_DOCUMENT_UNICODE;
    const double share = layout->peak > 0 ? fmin(drawn.chance / layout->peak, 1) : 0;
    const size_t steps = has_unicode ? 8 : 1;
    const size_t length =
        least((size_t)lround(share * (double)(layout->bar_width * steps)), room * steps);
    if (length == 0)
        return;
    nd_buffer_add_repeated(to, ' ', GAP);
    print_style(layout, to, colours[drawn.roll % ND_LENGTH(colours)]);
    for (size_t i = 0; i < length / steps; i++)
        nd_buffer_add_text(to, has_unicode ? "█" : "#");
    nd_buffer_add_text(to, eighths[length % steps]);
    print_style(layout, to, "0");
}

/* Returns the end of the line. */
static const char *print_line(const nd_table_layout *layout, ndice_buffer *to, const char *cells)
{
    size_t used = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const size_t length = strlen(cells);
        const size_t gap = i > 0 ? GAP : 0;
        /* Padding cannot align a column that wraps. */
        const size_t width =
            layout->widths[i] <= layout->width || layout->may_shorten ? layout->widths[i] : 0;
        nd_buffer_add_repeated(to, ' ', gap + left_after(width, length));
        if (layout->may_shorten && i + 2 >= layout->count && length > width &&
            width >= MIN_FRACTION) {
            print_shortened(to, cells, length, width);
            used += gap + width;
        } else {
            nd_buffer_add(to, cells, length);
            used += gap + most(width, length);
        }
        cells += length + 1;
    }
    nd_bar drawn;
    memcpy(&drawn, cells, sizeof drawn);
    print_bar(layout, to, drawn, left_after(layout->width, used + GAP));
    nd_buffer_add_text(to, "\n");
    return cells + sizeof drawn;
}

void nd_layout_print_lines(const nd_table_layout *layout, ndice_buffer *to,
                           const ndice_buffer *lines)
{
    for (const char *at = lines->text; at && at < lines->text + lines->length;)
        at = print_line(layout, to, at);
}
