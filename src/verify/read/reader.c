/* The reader's refusals, and its memory, all of which is counted against the context's limit. */
#include "verify/read/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/context.h"

struct nd_read_storage {
    nd_read_storage *previous;
    size_t used, size;
    char bytes[];
};

bool nd_refuse(nd_reader *r, size_t line, const char *format, ...)
{
    char message[480];
    const size_t used = line ? (size_t)snprintf(message, sizeof message, "line %zu: ", line) : 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    (void)nd_make_visible(message);
    r->status = ND_FAIL(r->ctx, NDICE_ERROR_INPUT, "%s", message);
    return false;
}

bool nd_refuse_past_limit(nd_reader *r, size_t line, const char *what, size_t limit)
{
    nd_refuse(r, line, "%s is past the limit of %zu", what, limit);
    r->status = NDICE_ERROR_LIMIT;
    return false;
}

bool nd_refuse_elided(nd_reader *r, size_t line)
{
    return nd_refuse(r, line, "values are elided (...); print all of them");
}

bool nd_refuse_stray(nd_reader *r, size_t line)
{
    return nd_refuse(r, line,
                     "these numbers could be data, but do not fit the rest; print one list or "
                     "table, or start the line with #");
}

bool nd_admit_columns(nd_reader *r, size_t line, size_t count)
{
    return count <= ND_MAX_COLUMNS ||
           nd_refuse_past_limit(r, line, "the number of columns", ND_MAX_COLUMNS);
}

bool nd_refuse_token(nd_reader *r, const nd_token *t)
{
    if (t->kind == ND_TOKEN_ELLIPSIS)
        return nd_refuse_elided(r, t->line);
    if (t->kind == ND_TOKEN_EMPTY)
        return nd_refuse(r, t->line, "a cell is empty; write a number in it");
    if (t->has_commas)
        return nd_refuse(r, t->line,
                         "a comma could be a decimal point or group thousands; write decimal "
                         "points and no groups, or give --as count");
    if (t->length && *t->text == '*')
        return nd_refuse(r, t->line,
                         "asterisks stand for a number that overflowed its field, a repeat or a "
                         "common factor; print each value whole, in a wider field");
    if (t->mark)
        return nd_refuse(r, t->line, "unexpected '%c' among the values; print one list or table",
                         t->mark);
    return nd_refuse(r, t->line, "%s is not one real number; print plain numbers, set apart",
                     t->is_stored ? "a value" : nd_quote(t->text, t->length).text);
}

static bool hold(nd_reader *r, size_t bytes)
{
    r->held += bytes;
    r->status = nd_admit((nd_cost){.bytes = (double)r->held}, r->ctx);
    return r->status == NDICE_OK;
}

static void *checked(nd_reader *r, void *allocated)
{
    if (!allocated)
        r->status = ND_OUT_OF_MEMORY(r->ctx);
    return allocated;
}

void *nd_reader_allocate(nd_reader *r, size_t count, size_t size)
{
    nd_read_storage *block = r->storage;
    const size_t bytes = count * size;
    if (block && size > 1)
        block->used = (block->used + 7) & ~(size_t)7;
    if (!block || block->used + bytes > block->size) {
        const size_t room = ND_MAX(bytes, ND_MIN(1024 + r->held / 16, (size_t)1 << 20));
        if (!hold(r, room) || !(block = checked(r, calloc(1, sizeof *block + room))))
            return NULL;
        block->previous = r->storage;
        block->size = room;
        r->storage = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *nd_reader_copy(nd_reader *r, const char *text, size_t length)
{
    char *copy = nd_reader_allocate(r, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

/* On failure the items stay where they were. */
void *nd_reader_grow(nd_reader *r, void *items, size_t *capacity, size_t size)
{
    const size_t more = *capacity / 2 + 16;
    void *moved =
        hold(r, more * size) ? checked(r, realloc(items, (*capacity + more) * size)) : NULL;
    if (moved)
        *capacity += more;
    return moved;
}

bool nd_push_all(nd_reader *r, nd_tokens *list, nd_span tokens)
{
    for (const nd_token *t = tokens.begin; t < tokens.end; t++)
        if (!nd_push(r, list, t))
            return false;
    return true;
}

bool nd_keep_scratch(nd_reader *r, nd_span *out)
{
    const size_t count = r->scratch.count;
    nd_token *kept = nd_reader_allocate(r, count, sizeof *kept);
    if (kept)
        *out = (nd_span){memcpy(kept, r->scratch.at, count * sizeof *kept), kept + count};
    return kept != NULL;
}

void nd_tokens_release(nd_reader *r, nd_tokens *list)
{
    r->held -= list->capacity * sizeof *list->at;
    free(list->at);
    *list = (nd_tokens){0};
}

ndice_status nd_reader_finish(nd_reader *r)
{
    nd_tokens_release(r, &r->tokens);
    nd_tokens_release(r, &r->scratch);
    nd_tokens_release(r, &r->asides);
    nd_tokens_release(r, &r->grid.cells);
    free(r->grid.ends);
    return r->status;
}

void nd_storage_release(nd_read_storage *storage)
{
    while (storage) {
        nd_read_storage *previous = storage->previous;
        free(storage);
        storage = previous;
    }
}

void nd_note_skipped(nd_reader *r, size_t line)
{
    if (r->skipped++ == 0 || line < r->first_skipped)
        r->first_skipped = line;
}

bool nd_end_row(nd_reader *r)
{
    nd_grid *g = &r->grid;
    if (g->rows == g->row_capacity) {
        uint32_t *moved = nd_reader_grow(r, g->ends, &g->row_capacity, sizeof *moved);
        if (!moved)
            return false;
        g->ends = moved;
    }
    g->ends[g->rows++] = (uint32_t)g->cells.count;
    return true;
}

bool nd_replace_cells(nd_reader *r, size_t rows)
{
    nd_grid *g = &r->grid;
    const nd_tokens old = g->cells;
    g->cells = r->scratch;
    r->scratch = old;
    g->rows = rows;
    for (size_t row = 0; row < rows; row++)
        g->ends[row] = (uint32_t)((row + 1) * (g->cells.count / rows));
    return true;
}
