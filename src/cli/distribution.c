/* The default command: a table or an event, once its options are known to agree. */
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

static ndice_status add_rows(job *work)
{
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
