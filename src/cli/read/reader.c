/* The reader's memory and its refusals. */
#include "reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_BYTES ((size_t)1 << 16)

struct reading_storage {
    struct reading_storage *previous;
    size_t used, size;
    char bytes[];
};

void make_printable(char *text)
{
    for (; *text; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

bool refuse(reader *r, size_t line, const char *format, ...)
{
    char *message = r->error->message;
    size_t used =
        line ? (size_t)snprintf(message, sizeof r->error->message, "line %zu: ", line) : 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof r->error->message - used, format, arguments);
    va_end(arguments);
    make_printable(message);
    return false;
}

bool refuse_past_limit(reader *r, size_t line, const char *what, size_t limit)
{
    r->error->past_limit = true;
    return refuse(r, line, "%s is past the limit of %zu", what, limit);
}

bool refuse_token(reader *r, const token *t)
{
    if (t->kind == TOKEN_ELLIPSIS)
        return refuse(r, t->line, "values are elided (...); print all of them");
    if (t->kind == TOKEN_EMPTY)
        return refuse(r, t->line, "a cell is empty; write a number in it");
    if (t->mark == '*')
        return refuse(r, t->line,
                      "asterisks stand for a number that overflowed its field, or for a repeat; "
                      "print each value in a wider field");
    if (t->mark)
        return refuse(r, t->line, "unexpected '%c' among the values; print one list or table",
                      t->mark);
    return refuse(r, t->line, "'%.40s' is not one real number; print plain numbers, set apart",
                  t->text ? t->text : "nan");
}

static void *refuse_memory(reader *r)
{
    r->error->past_limit = true;
    refuse(r, 0, "not enough memory to read the file");
    return NULL;
}

void *reader_allocate(reader *r, size_t bytes)
{
    struct reading_storage *block = *r->storage;
    bytes = (bytes + 7) & ~(size_t)7;
    if (!block || block->size - block->used < bytes) {
        size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        block = calloc(1, sizeof *block + size);
        if (!block)
            return refuse_memory(r);
        block->previous = *r->storage;
        block->size = size;
        *r->storage = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *reader_copy(reader *r, const char *text, size_t length)
{
    char *copy = reader_allocate(r, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* Room for one more item. On failure the items stay where they were. */
void *reader_grow(reader *r, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    if (count >= MAX_TOKENS) {
        refuse_past_limit(r, 0, "the count of numbers, words and marks", MAX_TOKENS);
        return NULL;
    }
    size_t larger = count ? 2 * count : 64;
    void *moved = realloc(items, larger * size);
    if (!moved)
        return refuse_memory(r);
    *capacity = larger;
    return moved;
}

void reader_finish(reader *r)
{
    free(r->text);
    free(r->tokens);
    free(r->grid.cells);
    free(r->grid.ends);
}

void storage_release(struct reading_storage *storage)
{
    while (storage) {
        struct reading_storage *previous = storage->previous;
        free(storage);
        storage = previous;
    }
}

void note_skipped(reader *r, size_t line)
{
    if (r->skipped++ == 0 || line < r->first_skipped)
        r->first_skipped = line;
}

bool grid_add(reader *r, const token *cell)
{
    grid *g = &r->grid;
    token *cells = reader_grow(r, g->cells, g->count, &g->capacity, sizeof *cells);
    if (!cells)
        return false;
    g->cells = cells;
    cells[g->count++] = *cell;
    return true;
}

bool grid_end_row(reader *r)
{
    grid *g = &r->grid;
    size_t *ends = reader_grow(r, g->ends, g->rows, &g->row_capacity, sizeof *ends);
    if (!ends)
        return false;
    g->ends = ends;
    ends[g->rows++] = g->count;
    return true;
}

span grid_row(const grid *g, size_t row)
{
    return (span){g->cells + (row ? g->ends[row - 1] : 0), g->cells + g->ends[row]};
}
