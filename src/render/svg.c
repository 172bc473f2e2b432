/* Draws a chart. Its size is bounded, since a line has one point for each pixel at most. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "render/document.h"

/* In pixels. The plot's top left corner is the origin. */
enum {
    PLOT_WIDTH = 680,
    PLOT_HEIGHT = 320,
    LEFT_MARGIN = 96,
    RIGHT_MARGIN = 32,
    BOTTOM_MARGIN = 72,
    LINE_HEIGHT = 20,
    DIGIT_WIDTH = 9,
    MIN_BAR = 4,
    MIN_MARKER_GAP = 10,
    MAX_SLOT = 200 /* holds the longest label */
};

enum {
    MAX_NAME_LENGTH = 60,
    Y_TICKS = 6
};

/* Below this, the steps of an axis would underflow. */
static const double MIN_PEAK = 1e-300;

/* Okabe and Ito's colours, which stay distinct under colour blindness. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                      "#56b4e9", "#d55e00", "#000000"};
static const char *const dashes[] = {"none", "7 3", "2 2", "9 3 2 3"};

typedef struct {
    ndice_buffer *svg;
    const ndice_document *document;
    nd_curve_kind kind;
    const nd_chart *shown;
    size_t count;             /* of curves */
    double scale;             /* pixels from one integer to the next */
    double slot;              /* pixels from one outcome to the next */
    double tick, bottom, top; /* the step and the ends of the upright axis */
    bool has_bars;
} plot;

#define PUT(self, ...) nd_buffer_add_format((self)->svg, __VA_ARGS__)

static double x_of(const plot *self, int64_t outcome)
{
    const nd_chart *shown = self->shown;
    const double middle = (double)nd_distance(shown->low, shown->high) / 2;
    return PLOT_WIDTH / 2.0 + ((double)nd_distance(shown->low, outcome) - middle) * self->scale;
}

static double y_of(const plot *self, double y)
{
    return PLOT_HEIGHT * fmax(0, 1 - (y - self->bottom) / (self->top - self->bottom));
}

/* The least of 1, 2 and 5 times a power of ten that is no less. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    const double ratio = least / power - 1e-9;
    if (ratio <= 2)
        return power * (ratio <= 1 ? 1 : 2);
    return power * (ratio <= 5 ? 5 : 10);
}

static plot plot_for(ndice_buffer *svg, const ndice_document *document)
{
    const nd_chart *shown = &document->chart;
    plot self = {.svg = svg,
                 .document = document,
                 .kind = shown->curves[0].kind,
                 .shown = shown,
                 .count = shown->count};
    const double stride = (double)shown->stride;
    const double span = (double)nd_distance(shown->low, shown->high);
    self.scale = fmin(PLOT_WIDTH / (span + fmax(stride, span / 50)), MAX_SLOT / stride);
    self.slot = self.scale * stride;
    const double peak = shown->peak - shown->trough < MIN_PEAK ? 1 : shown->peak;
    self.tick = round_step((peak - shown->trough) / Y_TICKS);
    self.top = self.tick * ceil(peak / self.tick - 1e-9);
    self.bottom = self.tick * floor(shown->trough / self.tick + 1e-9);
    self.has_bars = self.kind == ND_CURVE_PMF &&
                    (self.slot >= (double)(MIN_BAR * self.count) || shown->x_count == 1);
    return self;
}

static void put_escaped(const plot *self, const char *text)
{
    const size_t length = strnlen(text, MAX_NAME_LENGTH);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '<' || text[i] == '>')
            PUT(self, text[i] == '<' ? "&lt;" : "&gt;");
        else
            PUT(self, "%c%s", text[i], text[i] == '&' ? "amp;" : "");
    }
    if (text[length])
        PUT(self, "...");
}

/* Leaves the tag open. Lines differ in their dashes as well as in colour. */
static void open_path(const plot *self, size_t index)
{
    const char *colour = colours[index % ND_LENGTH(colours)];
    if (self->has_bars) {
        PUT(self, "<path fill=\"%s\" d=\"", colour);
        return;
    }
    PUT(self,
        "<path fill=\"%s\" fill-opacity=\"0.2\" stroke=\"%s\" stroke-width=\"2\" "
        "stroke-linejoin=\"round\" stroke-dasharray=\"%s\" d=\"",
        self->kind == ND_CURVE_PMF ? colour : "none", colour, dashes[index % ND_LENGTH(dashes)]);
}

static void draw_legend(const plot *self)
{
    const nd_chart *shown = self->shown;
    for (size_t i = 0; i < self->count; i++) {
        const int y = -LINE_HEIGHT * (int)(self->count - i);
        open_path(self, i);
        PUT(self, "M0 %dh28%s\"/>\n", self->has_bars ? y - 11 : y - 5,
            self->has_bars ? "v12h-28z" : "");
        PUT(self, "<text x=\"36\" y=\"%d\" font-size=\"15\">", y);
        const nd_curve *line = &shown->curves[i];
        put_escaped(self, line->name);
        if (line->has_remainder)
            PUT(self, "<tspan dx=\"12\" font-size=\"12\">(&gt;%" PRId64 ": %.3g)</tspan>",
                line->remainder.x, line->remainder.y);
        PUT(self, "</text>\n");
    }
}

static void put_event(const plot *self)
{
    const char *lower = nd_bound_text(self->document->lower);
    const char *upper = nd_bound_text(self->document->upper);
    const bool is_one_outcome = lower && upper && strcmp(lower, upper) == 0;
    if (lower && !is_one_outcome) {
        put_escaped(self, lower);
        PUT(self, " &#8804; ");
    }
    PUT(self, "X");
    if (upper) {
        PUT(self, is_one_outcome ? " = " : " &#8804; ");
        put_escaped(self, upper);
    }
}

static void draw_y_axis(const plot *self)
{
    static const char *const relations[] = {
        [NDICE_QUANTITY_PMF] = "=",
        [NDICE_QUANTITY_CDF] = "&#8804;",
        [NDICE_QUANTITY_SF] = "&gt;",
        [NDICE_QUANTITY_AT_LEAST] = "&#8805;",
    };
    for (long i = lround(self->bottom / self->tick); i <= lround(self->top / self->tick); i++) {
        const double value = (double)i * self->tick;
        const double y = y_of(self, value);
        PUT(self, "<path stroke=\"%s\" d=\"M0 %.1fH%d\"/>", i != 0 ? "#ddd" : "#222", y,
            PLOT_WIDTH);
        PUT(self, "<text x=\"-8\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n", y + 4, value);
    }
    PUT(self, "<path stroke=\"#222\" d=\"M0 0V%d\"/>\n", PLOT_HEIGHT);
    PUT(self, "<text transform=\"rotate(-90)\" x=\"%d\" y=\"%d\" text-anchor=\"middle\">",
        -PLOT_HEIGHT / 2, LINE_HEIGHT - LEFT_MARGIN);
    const nd_content content = self->document->content;
    if (content == ND_HOLDS_TABLES) {
        PUT(self, "P(X %s x)", relations[self->document->query.quantity]);
    } else if (content == ND_HOLDS_EVENTS && self->kind == ND_CURVE_AGAINST_N) {
        PUT(self, "P(");
        put_event(self);
        PUT(self, ")");
    } else {
        PUT(self, content == ND_HOLDS_EVENTS ? "chance" : "value");
    }
    PUT(self, "</text>\n");
}

static int length_of(int64_t outcome)
{
    return snprintf(NULL, 0, "%" PRId64, outcome);
}

/* Every outcome gets a label if there is room, and otherwise round numbers do. */
static void draw_x_ticks(const plot *self)
{
    const nd_chart *shown = self->shown;
    const double label = DIGIT_WIDTH * fmax(length_of(shown->low), length_of(shown->high));
    uint64_t step = shown->stride;
    uint64_t offset = 0;
    if (self->slot < label + DIGIT_WIDTH) {
        const double least = fmax(1, (label + 3 * DIGIT_WIDTH) / self->scale);
        step = (uint64_t)round_step(fmin(least, (double)NDICE_MAX_OUTCOME));
        const int64_t rest = shown->low % (int64_t)step;
        offset = rest > 0 ? step - (uint64_t)rest : (uint64_t)-rest;
    }
    for (; offset <= nd_distance(shown->low, shown->high); offset += step) {
        const int64_t outcome = (int64_t)((uint64_t)shown->low + offset);
        const double x = x_of(self, outcome);
        PUT(self, "<path stroke=\"#222\" d=\"M%.1f %dv5\"/>", x, PLOT_HEIGHT);
        PUT(self, "<text x=\"%.1f\" y=\"%d\">%" PRId64 "</text>\n",
            fmin(x, PLOT_WIDTH + RIGHT_MARGIN - label / 2), PLOT_HEIGHT + LINE_HEIGHT, outcome);
        if (offset > UINT64_MAX - step)
            break;
    }
}

static void draw_x_axis(const plot *self)
{
    const nd_chart *shown = self->shown;
    const bool is_against_n = self->kind == ND_CURVE_AGAINST_N;
    const bool is_event = self->document->content == ND_HOLDS_EVENTS && !is_against_n;
    PUT(self, "<g text-anchor=\"middle\">\n");
    if (!is_event && shown->x_count > 0)
        draw_x_ticks(self);
    PUT(self, "<text x=\"%d\" y=\"%d\">", PLOT_WIDTH / 2, PLOT_HEIGHT + 2 * LINE_HEIGHT);
    if (is_event)
        put_event(self);
    else
        PUT(self, is_against_n ? "n" : "outcome x");
    PUT(self, "</text>\n<text x=\"%d\" y=\"%d\" font-size=\"12\" fill=\"#555\">", PLOT_WIDTH / 2,
        PLOT_HEIGHT + 3 * LINE_HEIGHT);
    if (shown->x_count == 0)
        PUT(self, "No outcome is in this range.");
    else if (shown->peak < MIN_PEAK && self->document->content != ND_HOLDS_STATISTICS)
        PUT(self, "Every chance here is below %g.", MIN_PEAK);
    else if (shown->low > shown->whole.at_least || shown->high < shown->whole.at_most)
        PUT(self, "The table runs from %" PRId64 " to %" PRId64 ". Flat tails are left out.",
            shown->whole.at_least, shown->whole.at_most);
    PUT(self, "</text>\n</g>\n");
}

static void draw_bars(const plot *self, const nd_curve *line, size_t index)
{
    const double width = 0.8 * self->slot / (double)self->count;
    const double shift = width * ((double)index - (double)self->count / 2);
    for (const nd_curve_point *at = line->points; at < line->points + line->count; at++)
        PUT(self, "M%.1f %dV%.1fh%.1fV%dz", x_of(self, at->x) + shift, PLOT_HEIGHT,
            y_of(self, at->y), width, PLOT_HEIGHT);
}

/* The tallest of the points in one column of pixels. Moves the index past them. */
static nd_curve_point take_column(const plot *self, const nd_curve *line, size_t *index)
{
    nd_curve_point tallest = line->points[(*index)++];
    const long column = lround(x_of(self, tallest.x));
    for (; *index < line->count && lround(x_of(self, line->points[*index].x)) == column; ++*index)
        if (line->points[*index].y > tallest.y)
            tallest = line->points[*index];
    return tallest;
}

/* The outline falls to the axis across a gap, so a lone outcome is a stem. */
static void draw_outline(const plot *self, const nd_curve *line)
{
    uint64_t stride = 0;
    for (size_t i = 1; i < line->count; i++)
        stride = nd_common_stride(stride, line->points[0].x, line->points[i].x);
    const double reach = fmin((double)stride * self->scale, 4 * MIN_MARKER_GAP) + 2;
    double before = -INFINITY;
    for (size_t i = 0; i < line->count;) {
        const bool is_first = i == 0;
        const nd_curve_point at = take_column(self, line, &i);
        const double x = x_of(self, at.x);
        if (x - before > reach && !is_first)
            PUT(self, "V%d", PLOT_HEIGHT);
        if (x - before > reach)
            PUT(self, "M%.1f %d", x, PLOT_HEIGHT);
        PUT(self, "L%.1f %.1f", x, y_of(self, at.y));
        before = x;
    }
    PUT(self, "V%d", PLOT_HEIGHT);
}

/* P(X >= x) keeps its value up to each outcome, and the others keep theirs from it. */
static void draw_steps(const plot *self, const nd_curve *line)
{
    const nd_chart *shown = self->shown;
    const bool steps_first = self->document->query.quantity == NDICE_QUANTITY_AT_LEAST;
    /* The tables of a sweep do not share their rows, so each is known only between its own ends. */
    const bool is_apart = nd_is_sweep(self->document);
    PUT(self, "M%.1f %.1f", x_of(self, is_apart ? line->points[0].x : shown->low),
        y_of(self, line->points[0].y));
    for (size_t i = 0; i < line->count;) {
        take_column(self, line, &i);
        const double x = x_of(self, line->points[i - 1].x);
        const double y = y_of(self, line->points[i - 1].y);
        if (steps_first)
            PUT(self, "V%.1fH%.1f", y, x);
        else
            PUT(self, "H%.1fV%.1f", x, y);
    }
    if (!is_apart)
        PUT(self, "H%.1f", x_of(self, shown->high));
}

/* A column of pixels spans its lowest and its tallest point, and a missing value breaks the line.
 */
static void draw_line(const plot *self, const nd_curve *line)
{
    bool is_joined = false;
    for (size_t i = 0; i < line->count;) {
        size_t each = i;
        const double x = x_of(self, take_column(self, line, &i).x);
        double lowest = NAN;
        double tallest = NAN;
        for (; each < i; each++) {
            lowest = fmin(lowest, line->points[each].y);
            tallest = fmax(tallest, line->points[each].y);
        }
        if (!isnan(lowest))
            PUT(self, "%c%.1f %.1fV%.1f", is_joined ? 'L' : 'M', x, y_of(self, lowest),
                y_of(self, tallest));
        is_joined = !isnan(lowest);
    }
}

static void draw_curve(const plot *self, size_t index)
{
    const nd_curve *line = &self->shown->curves[index];
    if (line->count == 0)
        return;
    open_path(self, index);
    if (self->has_bars)
        draw_bars(self, line, index);
    else if (self->kind == ND_CURVE_AGAINST_N)
        draw_line(self, line);
    else
        (self->kind == ND_CURVE_PMF ? draw_outline : draw_steps)(self, line);
    PUT(self, "\"/>\n");
    const bool is_sparse = self->kind == ND_CURVE_AGAINST_N
                               ? line->count <= PLOT_WIDTH / MIN_MARKER_GAP
                               : self->slot >= MIN_MARKER_GAP;
    for (size_t i = 0; !self->has_bars && is_sparse && i < line->count; i++)
        if (!isnan(line->points[i].y))
            PUT(self, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n",
                x_of(self, line->points[i].x), y_of(self, line->points[i].y),
                colours[index % ND_LENGTH(colours)]);
}

void nd_draw_svg(ndice_buffer *svg, const ndice_document *document)
{
    const plot self = plot_for(svg, document);
    const int top_margin = LINE_HEIGHT * ((int)self.count + 1) + 8;
    const int width = LEFT_MARGIN + PLOT_WIDTH + RIGHT_MARGIN;
    const int height = top_margin + PLOT_HEIGHT + BOTTOM_MARGIN;
    PUT(&self,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" font-size=\"13\">\n<title>",
        width, height, width, height);
    for (size_t i = 0; i < document->roll_count; i++) {
        PUT(&self, "%s", i > 0 ? " vs " : "");
        put_escaped(&self, document->names[i]);
    }
    PUT(&self, "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    PUT(&self, "<g transform=\"translate(%d %d)\" fill=\"#222\">\n", LEFT_MARGIN, top_margin);
    draw_legend(&self);
    draw_y_axis(&self);
    draw_x_axis(&self);
    for (size_t i = 0; i < self.count; i++)
        draw_curve(&self, i);
    PUT(&self, "</g>\n</svg>\n");
}
