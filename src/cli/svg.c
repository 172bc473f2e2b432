/* Draws a chart. Its size is bounded, since a line has one point for each pixel at most. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "chart.h"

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
    CHANCE_TICKS = 6
};

/* Below this, the steps of an axis would underflow. */
static const double MIN_PEAK = 1e-300;

/* Okabe and Ito's colours, which stay distinct under colour blindness. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                      "#56b4e9", "#d55e00", "#000000"};
static const char *const dashes[] = {"none", "7 3", "2 2", "9 3 2 3"};

typedef struct {
    FILE *svg;
    const chart *shown;
    size_t count;     /* of curves */
    double scale;     /* pixels from one integer to the next */
    double slot;      /* pixels from one outcome to the next */
    double tick, top; /* the step and the end of the axis of chances */
    bool has_bars;
} plot;

#define PUT(self, ...) (void)fprintf((self)->svg, __VA_ARGS__)

static double x_of(const plot *self, int64_t outcome)
{
    const chart *shown = self->shown;
    const double middle = (double)distance(shown->low, shown->high) / 2;
    return PLOT_WIDTH / 2.0 + ((double)distance(shown->low, outcome) - middle) * self->scale;
}

static double y_of(const plot *self, double chance)
{
    return PLOT_HEIGHT * fmax(0, 1 - chance / self->top);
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

static plot plot_for(FILE *svg, const chart *shown)
{
    plot self = {.svg = svg, .shown = shown, .count = shown->work->rolls->count};
    const double stride = (double)shown->stride;
    const double span = (double)distance(shown->low, shown->high);
    self.scale = fmin(PLOT_WIDTH / (span + fmax(stride, span / 50)), MAX_SLOT / stride);
    self.slot = self.scale * stride;
    const double peak = shown->peak < MIN_PEAK ? 1 : shown->peak;
    self.tick = round_step(peak / CHANCE_TICKS);
    self.top = self.tick * ceil(peak / self.tick - 1e-9);
    self.has_bars = !shown->curves[0].is_cumulative &&
                    (self.slot >= (double)(MIN_BAR * self.count) || shown->row_count == 1);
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
    const char *colour = colours[index % LENGTH(colours)];
    if (self->has_bars) {
        PUT(self, "<path fill=\"%s\" d=\"", colour);
        return;
    }
    PUT(self,
        "<path fill=\"%s\" fill-opacity=\"0.2\" stroke=\"%s\" stroke-width=\"2\" "
        "stroke-linejoin=\"round\" stroke-dasharray=\"%s\" d=\"",
        self->shown->curves[0].is_cumulative ? "none" : colour, colour,
        dashes[index % LENGTH(dashes)]);
}

static void draw_legend(const plot *self)
{
    const chart *shown = self->shown;
    for (size_t i = 0; i < self->count; i++) {
        const int y = -LINE_HEIGHT * (int)(self->count - i);
        open_path(self, i);
        PUT(self, "M0 %dh28%s\"/>\n", self->has_bars ? y - 11 : y - 5,
            self->has_bars ? "v12h-28z" : "");
        PUT(self, "<text x=\"36\" y=\"%d\" font-size=\"15\">", y);
        put_escaped(self, shown->work->rolls->names[i]);
        if (shown->has_remainder)
            PUT(self, "<tspan dx=\"12\" font-size=\"12\">(&gt;%" PRId64 ": %.3g)</tspan>",
                shown->bound, shown->remainders[i]);
        PUT(self, "</text>\n");
    }
}

static void draw_chance_axis(const plot *self)
{
    static const char *const relations[] = {
        [NDICE_QUANTITY_PMF] = "=",
        [NDICE_QUANTITY_CDF] = "&#8804;",
        [NDICE_QUANTITY_SF] = "&gt;",
        [NDICE_QUANTITY_AT_LEAST] = "&#8805;",
    };
    for (long i = 0; i <= lround(self->top / self->tick); i++) {
        const double chance = (double)i * self->tick;
        const double y = y_of(self, chance);
        PUT(self, "<path stroke=\"%s\" d=\"M0 %.1fH%d\"/>", i > 0 ? "#ddd" : "#222", y, PLOT_WIDTH);
        PUT(self, "<text x=\"-8\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n", y + 4, chance);
    }
    PUT(self, "<path stroke=\"#222\" d=\"M0 0V%d\"/>\n", PLOT_HEIGHT);
    PUT(self, "<text transform=\"rotate(-90)\" x=\"%d\" y=\"%d\" text-anchor=\"middle\">",
        -PLOT_HEIGHT / 2, LINE_HEIGHT - LEFT_MARGIN);
    const question *asked = &self->shown->work->asked;
    if (asked->is_event)
        PUT(self, "chance</text>\n");
    else
        PUT(self, "P(X %s x)</text>\n", relations[asked->quantity]);
}

static int length_of(int64_t outcome)
{
    return snprintf(NULL, 0, "%" PRId64, outcome);
}

/* Every outcome gets a label if there is room, and otherwise round numbers do. */
static void draw_outcome_ticks(const plot *self)
{
    const chart *shown = self->shown;
    const double label = DIGIT_WIDTH * fmax(length_of(shown->low), length_of(shown->high));
    uint64_t step = shown->stride;
    uint64_t offset = 0;
    if (self->slot < label + DIGIT_WIDTH) {
        const double least = fmax(1, (label + 3 * DIGIT_WIDTH) / self->scale);
        step = (uint64_t)round_step(fmin(least, (double)NDICE_MAX_OUTCOME));
        const int64_t rest = shown->low % (int64_t)step;
        offset = rest > 0 ? step - (uint64_t)rest : (uint64_t)-rest;
    }
    for (; offset <= distance(shown->low, shown->high); offset += step) {
        const int64_t outcome = (int64_t)((uint64_t)shown->low + offset);
        const double x = x_of(self, outcome);
        PUT(self, "<path stroke=\"#222\" d=\"M%.1f %dv5\"/>", x, PLOT_HEIGHT);
        PUT(self, "<text x=\"%.1f\" y=\"%d\">%" PRId64 "</text>\n",
            fmin(x, PLOT_WIDTH + RIGHT_MARGIN - label / 2), PLOT_HEIGHT + LINE_HEIGHT, outcome);
        if (offset > UINT64_MAX - step)
            break;
    }
}

static void put_event(const plot *self)
{
    const options *chosen = self->shown->work->chosen;
    if (chosen->at_least.digits) {
        put_escaped(self, chosen->at_least.digits);
        PUT(self, " &#8804; ");
    }
    PUT(self, "X");
    if (chosen->at.digits || chosen->at_most.digits) {
        PUT(self, chosen->at.digits ? " = " : " &#8804; ");
        put_escaped(self, chosen->at.digits ? chosen->at.digits : chosen->at_most.digits);
    }
}

static void draw_outcome_axis(const plot *self)
{
    const chart *shown = self->shown;
    const bool is_event = shown->work->asked.is_event;
    PUT(self, "<g text-anchor=\"middle\">\n");
    if (!is_event && shown->row_count > 0)
        draw_outcome_ticks(self);
    PUT(self, "<text x=\"%d\" y=\"%d\">", PLOT_WIDTH / 2, PLOT_HEIGHT + 2 * LINE_HEIGHT);
    if (is_event)
        put_event(self);
    else
        PUT(self, "outcome x");
    PUT(self, "</text>\n<text x=\"%d\" y=\"%d\" font-size=\"12\" fill=\"#555\">", PLOT_WIDTH / 2,
        PLOT_HEIGHT + 3 * LINE_HEIGHT);
    if (shown->row_count == 0)
        PUT(self, "No outcome is in this range.");
    else if (shown->peak < MIN_PEAK)
        PUT(self, "Every chance here is below %g.", MIN_PEAK);
    else if (shown->low > shown->first || shown->high < shown->last)
        PUT(self, "The table runs from %" PRId64 " to %" PRId64 ". Flat tails are left out.",
            shown->first, shown->last);
    PUT(self, "</text>\n</g>\n");
}

static void draw_bars(const plot *self, const curve *line, size_t index)
{
    const double width = 0.8 * self->slot / (double)self->count;
    const double shift = width * ((double)index - (double)self->count / 2);
    for (const point *at = line->points; at < line->points + line->count; at++)
        PUT(self, "M%.1f %dV%.1fh%.1fV%dz", x_of(self, at->outcome) + shift, PLOT_HEIGHT,
            y_of(self, at->chance), width, PLOT_HEIGHT);
}

/* The tallest of the points in one column of pixels. Moves the index past them. */
static point take_column(const plot *self, const curve *line, size_t *index)
{
    point tallest = line->points[(*index)++];
    const long column = lround(x_of(self, tallest.outcome));
    for (; *index < line->count && lround(x_of(self, line->points[*index].outcome)) == column;
         ++*index)
        if (line->points[*index].chance > tallest.chance)
            tallest = line->points[*index];
    return tallest;
}

/* The outline falls to the axis across a gap, so a lone outcome is a stem. */
static void draw_outline(const plot *self, const curve *line)
{
    uint64_t stride = 0;
    for (size_t i = 1; i < line->count; i++)
        stride = common_stride(stride, line->points[0].outcome, line->points[i].outcome);
    const double reach = fmin((double)stride * self->scale, 4 * MIN_MARKER_GAP) + 2;
    double before = -INFINITY;
    for (size_t i = 0; i < line->count;) {
        const bool is_first = i == 0;
        const point at = take_column(self, line, &i);
        const double x = x_of(self, at.outcome);
        if (x - before > reach && !is_first)
            PUT(self, "V%d", PLOT_HEIGHT);
        if (x - before > reach)
            PUT(self, "M%.1f %d", x, PLOT_HEIGHT);
        PUT(self, "L%.1f %.1f", x, y_of(self, at.chance));
        before = x;
    }
    PUT(self, "V%d", PLOT_HEIGHT);
}

/* P(X >= x) keeps its value up to each outcome, and the others keep theirs from it. */
static void draw_steps(const plot *self, const curve *line)
{
    const chart *shown = self->shown;
    const bool steps_first = shown->work->asked.quantity == NDICE_QUANTITY_AT_LEAST;
    PUT(self, "M%.1f %.1f", x_of(self, shown->low), y_of(self, line->points[0].chance));
    for (size_t i = 0; i < line->count;) {
        take_column(self, line, &i);
        const double x = x_of(self, line->points[i - 1].outcome);
        const double y = y_of(self, line->points[i - 1].chance);
        if (steps_first)
            PUT(self, "V%.1fH%.1f", y, x);
        else
            PUT(self, "H%.1fV%.1f", x, y);
    }
    PUT(self, "H%.1f", x_of(self, shown->high));
}

static void draw_curve(const plot *self, size_t index)
{
    const curve *line = &self->shown->curves[index];
    if (line->count == 0)
        return;
    open_path(self, index);
    if (self->has_bars)
        draw_bars(self, line, index);
    else
        (line->is_cumulative ? draw_steps : draw_outline)(self, line);
    PUT(self, "\"/>\n");
    for (size_t i = 0; !self->has_bars && self->slot >= MIN_MARKER_GAP && i < line->count; i++)
        PUT(self, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n",
            x_of(self, line->points[i].outcome), y_of(self, line->points[i].chance),
            colours[index % LENGTH(colours)]);
}

void print_svg(FILE *svg, const chart *shown)
{
    const plot self = plot_for(svg, shown);
    const int top_margin = LINE_HEIGHT * ((int)self.count + 1) + 8;
    const int width = LEFT_MARGIN + PLOT_WIDTH + RIGHT_MARGIN;
    const int height = top_margin + PLOT_HEIGHT + BOTTOM_MARGIN;
    PUT(&self,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" font-size=\"13\">\n<title>",
        width, height, width, height);
    for (size_t i = 0; i < self.count; i++) {
        PUT(&self, "%s", i > 0 ? " vs " : "");
        put_escaped(&self, shown->work->rolls->names[i]);
    }
    PUT(&self, "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    PUT(&self, "<g transform=\"translate(%d %d)\" fill=\"#222\">\n", LEFT_MARGIN, top_margin);
    draw_legend(&self);
    draw_chance_axis(&self);
    draw_outcome_axis(&self);
    for (size_t i = 0; i < self.count; i++)
        draw_curve(&self, i);
    PUT(&self, "</g>\n</svg>\n");
}
