#include "base/buffer.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *nd_buffer_reserve(ndice_buffer *buffer, size_t length)
{
    if (buffer->failed)
        return NULL;
    if (length >= buffer->capacity - buffer->length) {
        const size_t capacity = buffer->length + buffer->length / 2 + length + 64;
        char *text = length < SIZE_MAX / 4 ? realloc(buffer->text, capacity) : NULL;
        if (!text) {
            buffer->failed = true;
            return NULL;
        }
        buffer->text = text;
        buffer->capacity = capacity;
    }
    return buffer->text + buffer->length;
}

void nd_buffer_commit(ndice_buffer *buffer, size_t length)
{
    buffer->length += length;
    buffer->text[buffer->length] = '\0';
}

void nd_buffer_add(ndice_buffer *buffer, const char *text, size_t length)
{
    char *room = nd_buffer_reserve(buffer, length);
    if (room) {
        memcpy(room, text, length);
        nd_buffer_commit(buffer, length);
    }
}

void nd_buffer_add_text(ndice_buffer *buffer, const char *text)
{
    nd_buffer_add(buffer, text, strlen(text));
}

void nd_buffer_add_format(ndice_buffer *buffer, const char *format, ...)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        buffer->failed = true;
        return;
    }
    const locale_t before = uselocale(plain);
    /* Most text fits the first guess at its length, and the rest is printed a second time. */
    size_t length = 128;
    for (char *room = NULL; (room = nd_buffer_reserve(buffer, length)) != NULL;) {
        va_list arguments;
        va_start(arguments, format);
        const size_t needed = (size_t)vsnprintf(room, length + 1, format, arguments);
        va_end(arguments);
        nd_buffer_commit(buffer, needed <= length ? needed : 0);
        if (needed <= length)
            break;
        length = needed;
    }
    uselocale(before);
    freelocale(plain);
}

void nd_buffer_add_repeated(ndice_buffer *buffer, char character, size_t count)
{
    char *room = nd_buffer_reserve(buffer, count);
    if (room) {
        memset(room, character, count);
        nd_buffer_commit(buffer, count);
    }
}

/* The eight digits of a number below 10^8, first in the lowest byte. Each step splits all the
 * fields at once, dividing by a reciprocal that is exact for their range. */
static inline uint64_t digit_bytes(uint64_t number)
{
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 5243 >> 19 & 0x7F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

/* Returns the end of the digits, and may write 7 bytes beyond it. */
static char *write_natural(char *to, uint64_t number)
{
    const uint64_t group = 100000000;
    if (number < 10) {
        *to = (char)('0' + number);
        return to + 1;
    }
    uint64_t digits = digit_bytes(number % group);
    int zeros = 0;
    if (number >= group)
        to = write_natural(to, number / group);
    else
        zeros = __builtin_ctzl(digits | UINT64_C(1) << 56) / 8;
    digits = digits >> 8 * zeros | 0x3030303030303030;
    memcpy(to, &digits, sizeof digits);
    return to + sizeof digits - zeros;
}

/* By hand: this runs for every row, and snprintf would take most of a short row's time. */
void nd_buffer_add_integer(ndice_buffer *buffer, int64_t value)
{
    char *room = nd_buffer_reserve(buffer, 20);
    if (!room)
        return;
    *room = '-';
    const char *end =
        write_natural(room + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
    nd_buffer_commit(buffer, (size_t)(end - room));
}

void nd_buffer_add_mpz(ndice_buffer *buffer, const mpz_t value)
{
    char *room = nd_buffer_reserve(buffer, mpz_sizeinbase(value, 10) + 1);
    if (room)
        nd_buffer_commit(buffer, strlen(mpz_get_str(room, 10, value)));
}

ndice_status nd_buffer_status(const ndice_buffer *buffer)
{
    return buffer->failed ? NDICE_ERROR_MEMORY : NDICE_OK;
}

ndice_status nd_buffer_take(char **text, ndice_buffer *buffer)
{
    nd_buffer_add(buffer, "", 0);
    const ndice_status status = nd_buffer_status(buffer);
    *text = NULL;
    if (status == NDICE_OK) {
        *text = buffer->text;
        buffer->text = NULL;
    }
    nd_buffer_release(buffer);
    return status;
}

void nd_buffer_release(ndice_buffer *buffer)
{
    free(buffer->text);
    *buffer = (ndice_buffer){0};
}

void ndice_text_free(char *text)
{
    free(text);
}

ndice_buffer *ndice_buffer_new(void)
{
    return calloc(1, sizeof(ndice_buffer));
}

void ndice_buffer_free(ndice_buffer *buffer)
{
    if (buffer)
        nd_buffer_release(buffer);
    free(buffer);
}

void ndice_buffer_clear(ndice_buffer *buffer)
{
    buffer->length = 0;
    buffer->failed = false;
}

const char *ndice_buffer_text(const ndice_buffer *buffer)
{
    return buffer->length > 0 ? buffer->text : "";
}

size_t ndice_buffer_length(const ndice_buffer *buffer)
{
    return buffer->length;
}

ndice_status ndice_buffer_append(ndice_buffer *buffer, const char *text, size_t length)
{
    nd_buffer_add(buffer, text, length);
    return nd_buffer_status(buffer);
}

ndice_status ndice_buffer_append_integer(ndice_buffer *buffer, int64_t value)
{
    nd_buffer_add_integer(buffer, value);
    return nd_buffer_status(buffer);
}
