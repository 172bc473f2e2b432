/* --format svg: gathers the rows, and chooses the outcomes to draw. */
#include "chart.h"

#include <math.h>
#include <stdlib.h>

#include "lineup.h"
#include "page.h"

enum {
    MAX_UNTRIMMED_ROWS = 40
};

static ndice_status add_rows(chart *self, const ndice_row *lead, ndice_row *const *rows)
{
    const int64_t outcome = self->work->asked.is_event ? 0 : ndice_row_outcome(lead);
    self->has_remainder = ndice_row_is_remainder(lead);
    if (self->has_remainder) {
        self->bound = outcome;
    } else {
        if (self->row_count++ == 0)
            self->first = outcome;
        self->last = outcome;
        self->stride = common_stride(self->stride, self->first, outcome);
    }
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < self->work->rolls->count && status == NDICE_OK; i++) {
        double chance = 0;
        status = ndice_row_double(&chance, rows[i]);
        if (self->has_remainder)
            self->remainders[i] = chance;
        else if (status == NDICE_OK)
            status = curve_add(&self->curves[i], (point){outcome, chance});
    }
    return status;
}

/* A long table is cut down to where its mass is, but an end that the user gave stays. */
static void choose_range(chart *self)
{
    const options *chosen = self->work->chosen;
    const bool is_long = self->row_count > MAX_UNTRIMMED_ROWS;
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    for (size_t i = 0; i < self->work->rolls->count; i++) {
        curve *line = &self->curves[i];
        self->peak = fmax(self->peak, line->peak);
        if (is_long)
            curve_trim(line);
        if (line->count > 0 && line->points[0].outcome < low)
            low = line->points[0].outcome;
        if (line->count > 0 && line->points[line->count - 1].outcome > high)
            high = line->points[line->count - 1].outcome;
    }
    const bool may_cut = is_long && low < high;
    self->low = may_cut && !chosen->from.digits ? low : self->first;
    self->high = may_cut && !chosen->to.digits ? high : self->last;
    if (self->work->is_narrowed && !chosen->from.digits)
        self->first = self->work->lowest;
    if (self->work->is_narrowed && !chosen->to.digits)
        self->last = self->work->highest;
    self->stride += self->stride == 0;
}

ndice_status write_chart(lineup *source)
{
    const job *work = source->work;
    chart self = {.work = work};
    for (size_t i = 0; i < work->rolls->count; i++)
        self.curves[i].is_cumulative = work->asked.quantity != NDICE_QUANTITY_PMF;
    ndice_row *lead = NULL;
    ndice_status status = NDICE_OK;
    while (status == NDICE_OK && (status = lineup_next(&lead, source)) == NDICE_OK && lead)
        status = add_rows(&self, lead, source->rows);

    page sheet;
    if (status == NDICE_OK)
        status = page_open(&sheet);
    if (status == NDICE_OK) {
        choose_range(&self);
        print_svg(sheet.file, &self);
        status = page_send(&sheet, work->out);
    }
    for (size_t i = 0; i < work->rolls->count; i++)
        free(self.curves[i].points);
    return status;
}
