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

bool nd_check_limit(nd_reader *r, size_t line, const char *what, size_t size, size_t limit)
{
    if (size <= limit)
        return true;
    nd_refuse(r, line, "%s is past the limit of %zu", what, limit);
    r->status = NDICE_ERROR_LIMIT;
    return false;
}

bool nd_refuse_token(nd_reader *r, const nd_token *t)
{
    if (t->kind == ND_TOKEN_ELLIPSIS)
        return nd_refuse(r, t->line, "values are elided (...); print all of them");
    if (t->kind == ND_TOKEN_EMPTY)
        return nd_refuse(r, t->line, "a cell is empty; write a number in it");
    if (t->has_commas)
        return nd_refuse(r, t->line,
                         "a comma could be a decimal point or group thousands; write decimal "
                         "points and no groups, or give --as count");
    if (!t->is_stored && t->length && memchr(t->text, '*', t->length))
        return nd_refuse(r, t->line,
                         "asterisks stand for a number that overflowed its field, a repeat or a "
                         "common factor; print each value whole, in a wider field");
    if (t->mark)
        return nd_refuse(r, t->line, "unexpected '%c' among the values; print one list or table",
                         t->mark);
    return nd_refuse(r, t->line, "%s is not one real number; print plain numbers, set apart",
                     t->is_stored ? "a value" : nd_quote(t->text, t->length).text);
}

/* On failure the old bytes stay where they were. */
static void *resize(nd_reader *r, void *old, size_t size, size_t more)
{
    r->held += more;
    r->status = nd_admit((nd_cost){.bytes = (double)r->held}, r->ctx);
    void *moved = r->status == NDICE_OK ? realloc(old, size + more) : NULL;
    if (!moved && r->status == NDICE_OK)
        r->status = ND_OUT_OF_MEMORY(r->ctx);
    return moved;
}

void *nd_reader_allocate(nd_reader *r, size_t count, size_t size)
{
    nd_read_storage *block = r->storage;
    const size_t bytes = count * size;
    if (block && size > 1)
        block->used = (block->used + 7) & ~(size_t)7;
    if (!block || block->used + bytes > block->size) {
        const size_t room = ND_MAX(bytes, ND_MIN(1024 + r->held / 16, (size_t)1 << 20));
        if (!(block = resize(r, NULL, 0, sizeof *block + room)))
            return NULL;
        *block = (nd_read_storage){.previous = r->storage, .size = room};
        r->storage = block;
    }
    block->used += bytes;
    return memset(block->bytes + block->used - bytes, 0, bytes);
}

char *nd_reader_copy(nd_reader *r, const char *text, size_t length)
{
    char *copy = nd_reader_allocate(r, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

/* Makes room for one more than `count`. */
void *nd_reader_grow(nd_reader *r, void *items, size_t *capacity, size_t count, size_t size)
{
    if (count == *capacity && (items = resize(r, items, count * size, (count / 2 + 16) * size)))
        *capacity += count / 2 + 16;
    return items;
}

bool nd_push(nd_reader *r, nd_tokens *list, nd_token t)
{
    nd_token *moved = nd_reader_grow(r, list->at, &list->capacity, list->count, sizeof t);
    if (!moved)
        return false;
    list->at = moved;
    list->at[list->count++] = t;
    return true;
}

void nd_drop_front(nd_tokens *list, size_t count)
{
    list->count -= count;
    memmove(list->at, list->at + count, list->count * sizeof *list->at);
}

bool nd_push_all(nd_reader *r, nd_tokens *list, nd_span tokens)
{
    while (tokens.begin < tokens.end && nd_push(r, list, *tokens.begin))
        tokens.begin++;
    return tokens.begin == tokens.end;
}

void nd_replace_cells(nd_reader *r)
{
    const nd_tokens old = r->cells;
    r->cells = r->scratch;
    r->scratch = (nd_tokens){old.at, 0, old.capacity};
}

void nd_note_skipped(nd_reader *r, size_t line)
{
    if (r->skipped++ == 0 || line < r->skipped_line)
        r->skipped_line = line;
}

ndice_status nd_reader_finish(nd_reader *r)
{
    void *owned[] = {r->tokens.at,   r->cells.at,   r->scratch.at,
                     r->suspects.at, r->scalars.at, r->blocks};
    for (size_t i = 0; i < ND_LENGTH(owned); i++)
        free(owned[i]);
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
