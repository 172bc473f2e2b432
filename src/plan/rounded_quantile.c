/* Quantiles that invert the cdf or sf as rounded to a double. A tail rounds to the level or past it
 * once it is past the midpoint between the level and the double before. So the answer is the exact
 * quantile of that midpoint, unless a tail lies on the midpoint and rounds the other way. */
#include "plan/parts.h"
#include "plan/stats.h"

typedef struct {
    ndice_stats *stats;
    bool is_upper;
    mpq_t exact;
    mpq_t neighbour;
    /* The last answer, which holds for all the levels from `level` to `tail`. */
    int64_t x;
    double level;
    double tail;
} inverter;

/* That of `exact`. An end that does not exist is INT64_MIN or INT64_MAX. */
static ndice_status exact_quantile(int64_t *x, inverter *self, double level)
{
    const ndice_status status =
        (self->is_upper ? ndice_stats_upper_quantile : ndice_stats_quantile)(x, self->stats,
                                                                             self->exact);
    if (status != NDICE_ERROR_NO_VALUE || (level > 0 && level < 1))
        return status;
    *x = (level == 0) == self->is_upper ? INT64_MAX : INT64_MIN;
    return NDICE_OK;
}

static ndice_status keep_double(size_t index, ndice_row *row, void *out)
{
    (void)index;
    return ndice_row_double(out, row);
}

static ndice_status find_tail(inverter *self, int64_t x)
{
    ndice_query query = nd_default_query;
    query.quantity = self->is_upper ? NDICE_QUANTITY_SF : NDICE_QUANTITY_CDF;
    query.columns = nd_only_column(NDICE_COLUMN_DOUBLE);
    return ndice_roll_visit(self->stats->roll, &query, &x, 1, keep_double, &self->tail,
                            self->stats->ctx);
}

static bool has_reached(const inverter *self)
{
    return self->is_upper ? self->tail <= self->level : self->tail >= self->level;
}

/* After a tie at x, the answer lies above it and no higher than the level's own quantile. */
static ndice_status pass_tie(inverter *self)
{
    int64_t short_of = self->x;
    mpq_set_d(self->exact, self->level);
    ND_TRY(exact_quantile(&self->x, self, self->level));
    while (short_of + 1 < self->x) {
        const int64_t middle = short_of + (int64_t)(nd_distance(short_of, self->x) / 2);
        ND_TRY(find_tail(self, middle));
        if (has_reached(self))
            self->x = middle;
        else
            short_of = middle;
    }
    return find_tail(self, self->x);
}

static ndice_status invert(inverter *self, double level)
{
    self->level = self->tail = level;
    mpq_set_d(self->exact, level);
    if (level == 0 || level == 1)
        return exact_quantile(&self->x, self, level);
    mpq_set_d(self->neighbour, nextafter(level, self->is_upper ? 1 : 0));
    mpq_add(self->exact, self->exact, self->neighbour);
    mpq_div_2exp(self->exact, self->exact, 1);
    ND_TRY(exact_quantile(&self->x, self, level));
    ND_TRY(find_tail(self, self->x));
    return has_reached(self) ? NDICE_OK : pass_tie(self);
}

static bool is_answered(const inverter *self, double level)
{
    return level > 0 && level < 1 && level >= fmin(self->level, self->tail) &&
           level <= fmax(self->level, self->tail);
}

ndice_status ndice_roll_rounded_quantiles(int64_t *x, ndice_roll *roll, const double *q,
                                          size_t count, bool is_upper, ndice_ctx *ctx)
{
    for (size_t i = 0; i < count; i++)
        if (!(q[i] >= 0 && q[i] <= 1))
            return ND_FAIL(ctx, NDICE_ERROR_INPUT, "q[%zu] must be from 0 to 1", i);
    nd_parts parts;
    nd_parts_init(&parts, count, ctx);
    inverter self = {.is_upper = is_upper};
    mpq_inits(self.exact, self.neighbour, NULL);
    ndice_status status = ndice_roll_stats(&self.stats, roll, &parts.ctx);
    for (size_t i = 0; status == NDICE_OK && i < count; i++) {
        if (!is_answered(&self, q[i]) && (status = nd_parts_begin(&parts, i, i + 1)) == NDICE_OK) {
            status = invert(&self, q[i]);
            parts.work += nd_work_done(&self.stats->progress);
        }
        x[i] = self.x;
    }
    ndice_stats_free(self.stats);
    mpq_clears(self.exact, self.neighbour, NULL);
    return nd_parts_finish(&parts, status);
}
