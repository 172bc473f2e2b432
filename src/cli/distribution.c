#include "commands.h"

#include "lineup.h"

/* The option that asks for one event, or NULL. */
static const char *event_option(const options *chosen)
{
    if (chosen->at_least.digits)
        return "--at-least";
    if (chosen->at_most.digits)
        return "--at-most";
    return chosen->at.digits ? "--at" : NULL;
}

/* An option that makes sense only for a table, or NULL. */
static const char *table_option(const options *chosen)
{
    if (chosen->from.digits)
        return "--from";
    if (chosen->to.digits)
        return "--to";
    if (chosen->piece.count > 0)
        return "--shard";
    return chosen->has_quantity ? "--quantity" : NULL;
}

static exit_code reject_conflicts(const options *chosen)
{
    if (chosen->at.digits && (chosen->at_least.digits || chosen->at_most.digits))
        return fail(EXIT_BAD_INPUT, "--at and %s ask for different events; give one of them",
                    event_option(chosen));
    if (event_option(chosen) && table_option(chosen))
        return fail(EXIT_BAD_INPUT,
                    "%s asks for one event, and %s is for a table; give one of them",
                    event_option(chosen), table_option(chosen));
    if (chosen->format == FORMAT_LIST && chosen->show.count > 1)
        return fail(EXIT_BAD_INPUT, "--format list takes one column, and --show names %zu",
                    chosen->show.count);
    if (chosen->format == FORMAT_LIST && chosen->rival_count > 0)
        return fail(EXIT_BAD_INPUT, "--format list takes one column, and --vs adds another; try "
                                    "--format json");
    if (chosen->piece.count > 0 && chosen->rival_count > 0)
        return fail(EXIT_BAD_INPUT,
                    "--shard divides one expression; with --vs, use --from and --to");
    if (chosen->digits == 0 && has_column(&chosen->show, NDICE_COLUMN_SCI))
        return fail(EXIT_BAD_INPUT, "--show sci needs --digits of at least 1");
    if (chosen->digits == 0 && has_column(&chosen->show, NDICE_COLUMN_LOG))
        return fail(EXIT_BAD_INPUT, "--show log needs --digits of at least 1");
    return EXIT_DONE;
}

static column_list columns_for(const options *chosen)
{
    if (chosen->format == FORMAT_SVG)
        return (column_list){{NDICE_COLUMN_DOUBLE}, 1};
    column_list shown = chosen->show;
    if (shown.count == 0)
        shown = (column_list){{NDICE_COLUMN_FRACTION, NDICE_COLUMN_DECIMAL},
                              chosen->format == FORMAT_LIST ? 1 : 2};
    if (chosen->format != FORMAT_CSV)
        return shown;
    /* A spreadsheet would take 1/6 for a date. */
    column_list split = {0};
    for (size_t i = 0; i < shown.count; i++) {
        const bool is_fraction = shown.at[i] == NDICE_COLUMN_FRACTION;
        if (is_fraction)
            split.at[split.count++] = NDICE_COLUMN_NUMERATOR;
        split.at[split.count++] = is_fraction ? NDICE_COLUMN_DENOMINATOR : shown.at[i];
    }
    return split;
}

static int64_t bound_or(bound given, int64_t otherwise)
{
    return given.digits ? given.value : otherwise;
}

static question question_for(const options *chosen)
{
    return (question){
        .is_event = event_option(chosen) != NULL,
        .low = bound_or(chosen->at, bound_or(chosen->at_least, bound_or(chosen->from, INT64_MIN))),
        .high = bound_or(chosen->at, bound_or(chosen->at_most, bound_or(chosen->to, INT64_MAX))),
        .piece = chosen->piece,
        .quantity = chosen->quantity,
        .columns = columns_for(chosen),
        .digits = chosen->digits,
        .rounding = chosen->rounding,
    };
}

static ndice_status write_rows(const job *work)
{
    lineup source;
    ndice_status status = lineup_open(&source, work);
    if (status == NDICE_OK && work->format == FORMAT_SVG)
        status = write_chart(&source);
    else if (status == NDICE_OK)
        status = (work->format == FORMAT_TABLE ? write_table : write_records)(&source);
    lineup_close(&source);
    return status;
}

static exit_code answer(job *work)
{
    work->asked = question_for(work->chosen);
    ndice_status status = work->chosen->estimate ? NDICE_OK : share_bound(work);
    if (status == NDICE_OK && work->format == FORMAT_SVG)
        status = narrow_to_mass(work);
    if (status == NDICE_OK)
        status = work->chosen->estimate ? write_estimate(work) : write_rows(work);
    const exit_code code = report_answer(work, status);
    if (status == NDICE_ERROR_LIMIT)
        suggest_alternatives(work);
    return code;
}

exit_code run_distribution(const options *chosen)
{
    const exit_code code = reject_conflicts(chosen);
    return code == EXIT_DONE ? run_job(chosen, answer) : code;
}
