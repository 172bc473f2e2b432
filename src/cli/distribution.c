/* The default command: a table or an event, once its options are known to agree. */
#include <stdio.h>

#include "base/columns.h"
#include "commands.h"
#include "job.h"

/* The option that asks for one event, or NULL. */
static const char *event_option(const options *chosen)
{
    if (chosen->at_least.option)
        return "--at-least";
    if (chosen->at_most.option)
        return "--at-most";
    return chosen->at.option ? "--at" : NULL;
}

/* An option that makes sense only for a table, or NULL. */
static const char *table_option(const options *chosen)
{
    if (chosen->from.option)
        return "--from";
    if (chosen->to.option)
        return "--to";
    if (chosen->piece.count > 0)
        return "--shard";
    return chosen->has_quantity ? "--quantity" : NULL;
}

static exit_code reject_conflicts(const options *chosen)
{
    if (chosen->at.option && (chosen->at_least.option || chosen->at_most.option))
        return fail(EXIT_BAD_INPUT, "--at and %s ask for different events; give one of them",
                    event_option(chosen));
    if (event_option(chosen) && table_option(chosen))
        return fail(EXIT_BAD_INPUT,
                    "%s asks for one event, and %s is for a table; give one of them",
                    event_option(chosen), table_option(chosen));
    if (chosen->format == NDICE_FORMAT_LIST && chosen->show.count > 1)
        return fail(EXIT_BAD_INPUT, "--format list takes one column, and --show names %zu",
                    chosen->show.count);
    if (chosen->format == NDICE_FORMAT_LIST && chosen->rival_count > 0)
        return fail(EXIT_BAD_INPUT, "--format list takes one column, and --vs adds another; try "
                                    "--format json");
    if (chosen->piece.count > 0 && chosen->rival_count > 0)
        return fail(EXIT_BAD_INPUT,
                    "--shard divides one expression; with --vs, use --from and --to");
    if (chosen->sweep && chosen->format == NDICE_FORMAT_LIST)
        return fail(EXIT_BAD_INPUT, "--format list takes one column, and --sweep adds another; try "
                                    "--format json");
    if (chosen->sweep && chosen->piece.count > 0)
        return fail(EXIT_BAD_INPUT, "--shard divides one table; to divide a sweep, give each piece "
                                    "its own values of n");
    for (size_t i = 0; i < chosen->show.count; i++)
        if (chosen->digits == 0 && nd_column_is_sci(chosen->show.at[i]))
            return fail(EXIT_BAD_INPUT, "--show %s needs --digits of at least 1",
                        ndice_column_name(chosen->show.at[i]));
    return EXIT_DONE;
}

static exit_code reject_chances(const options *chosen)
{
    if (chosen->format == NDICE_FORMAT_SVG)
        return fail(EXIT_BAD_INPUT, "--mod is for counts, and --format svg draws chances");
    for (size_t i = 0; i < chosen->show.count; i++)
        if (!nd_column_has(chosen->show.at[i], ND_NEEDS_WAYS))
            return fail(EXIT_BAD_INPUT, "--mod is for count and total, not for --show %s",
                        ndice_column_name(chosen->show.at[i]));
    return EXIT_DONE;
}

/* Plans the rows, which the roll then keeps. */
static ndice_status plan_rows(const job *work, ndice_roll *roll)
{
    ndice_query *query = NULL;
    ndice_rows *rows = NULL;
    ndice_estimate *estimate = NULL;
    ndice_status status = question_query(&query, &work->asked);
    if (status == NDICE_OK)
        status = work->chosen->estimate ? ndice_roll_estimate(&estimate, roll, query, work->ctx)
                                        : ndice_roll_joint_rows(&rows, roll, query, work->ctx);
    ndice_estimate_free(estimate);
    ndice_rows_free(rows);
    ndice_query_free(query);
    return status;
}

/* Some endless rolls have only rounded chances, and then the default columns lose their fraction. A
 * sweep's columns are fixed before all its rolls are known. */
static ndice_status drop_unknown_fraction(job *work)
{
    const options *chosen = work->chosen;
    if (chosen->show.count > 0 || work->asked.columns.at[0] != NDICE_COLUMN_FRACTION ||
        chosen->sweep || chosen->method != NDICE_METHOD_AUTO)
        return NDICE_OK;
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < work->rolls.count && status == NDICE_OK; i++)
        if (ndice_roll_is_endless(work->rolls.at[i]))
            status = plan_rows(work, work->rolls.at[i]);
    if (status != NDICE_ERROR_NO_METHOD)
        return status;
    work->asked.columns = (column_list){{NDICE_COLUMN_DECIMAL}, 1};
    (void)snprintf(work->note, sizeof work->note,
                   "left out the fraction: no exact chance is known for these endless dice");
    return NDICE_OK;
}

static ndice_status add_rows(job *work)
{
    const ndice_status status = drop_unknown_fraction(work);
    if (status != NDICE_OK)
        return status;
    const column_list *columns = &work->asked.columns;
    return ndice_document_add_rows(work->document, columns->at, columns->count);
}

exit_code run_distribution(const options *chosen)
{
    exit_code code = reject_conflicts(chosen);
    if (code == EXIT_DONE && chosen->modulus != 0)
        code = reject_chances(chosen);
    return code == EXIT_DONE ? run_job(chosen, COMMAND_DISTRIBUTION, add_rows, suggest_alternatives)
                             : code;
}
