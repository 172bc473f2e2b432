/* NumPy's .npy format, versions 1 to 3: a magic string, a header that is a Python dict, and the
 * array's bytes. */
#include "reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES 6

typedef struct {
    bool big_endian, by_columns;
    char kind;
    size_t size, rows, columns;
    const char *data;
} array;

bool is_npy(const char *bytes, size_t length)
{
    return length >= MAGIC_BYTES && !memcmp(bytes, MAGIC, MAGIC_BYTES);
}

static uint64_t load(const char *bytes, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return bits;
}

static const char *entry(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(reader *r, const char *type, array *a)
{
    if (strlen(type) > 3 && strchr("<>|", type[0]) && strchr("fiu", type[1]) &&
        strchr(type[1] == 'f' ? "48" : "1248", type[2]) && !is_digit(type[3])) {
        a->big_endian = type[0] == '>';
        a->kind = type[1];
        a->size = (size_t)(type[2] - '0');
        return true;
    }
    return refuse(r, 0, "the .npy dtype '%.*s' is not read; save float64, float32 or integers",
                  (int)strcspn(type, "'\"") % 40, type);
}

static bool parse_shape(reader *r, const char *at, array *a)
{
    size_t extents[2] = {1, 1};
    bool opened = *at == '(';
    at += opened;
    for (size_t i = 0; opened && i < 2 && is_digit(*at); i++) {
        char *end = NULL;
        extents[i] = strtoul(at, &end, 10);
        at = end + strspn(end, "L, ");
    }
    a->rows = extents[0];
    a->columns = extents[1];
    return (opened && *at == ')') ||
           refuse(r, 0, "the .npy array must have a shape of one or two dimensions");
}

static bool parse_header(reader *r, const char *bytes, size_t length, array *a)
{
    if (length < 12 || bytes[MAGIC_BYTES] < 1 || bytes[MAGIC_BYTES] > 3)
        return refuse(r, 0, "the .npy file is cut short, or not of version 1, 2 or 3");
    size_t start = bytes[MAGIC_BYTES] == 1 ? 10 : 12;
    size_t size = load(bytes + 8, start - 8, false);
    if (size > length - start)
        return refuse(r, 0, "the .npy header is cut short");
    const char *header = reader_copy(r, bytes + start, size);
    if (!header || !parse_type(r, entry(header, "descr"), a) ||
        !parse_shape(r, entry(header, "shape"), a))
        return false;
    a->by_columns = *entry(header, "fortran_order") == 'T';
    a->data = bytes + start + size;
    size_t needed = 0;
    if (__builtin_mul_overflow(a->rows, a->columns, &needed) ||
        __builtin_mul_overflow(needed, a->size, &needed) || needed != length - start - size)
        return refuse(r, 0,
                      "the .npy file's length does not match its shape; save one whole array");
    return true;
}

static bool add_element(reader *r, const array *a, size_t row, size_t column)
{
    size_t position = a->by_columns ? column * a->rows + row : row * a->columns + column;
    uint64_t bits = load(a->data + position * a->size, a->size, a->big_endian);
    token cell = {.kind = TOKEN_NUMBER, .form = VALUE_BINARY, .line = (uint32_t)row + 1};
    if (a->kind != 'f') {
        uint64_t top = (uint64_t)1 << ((8 * a->size - 1) & 63);
        bool negative = a->kind == 'i' && bits >= top;
        char text[24];
        int length = snprintf(text, sizeof text, "%s%llu", negative ? "-" : "",
                              (unsigned long long)(negative ? 2 * top - bits : bits));
        cell.form = VALUE_INTEGER;
        if (!(cell.text = reader_copy(r, text, (size_t)length)))
            return false;
    } else if (a->size == sizeof(double)) {
        memcpy(&cell.binary, &bits, sizeof(double));
    } else {
        uint32_t narrow = (uint32_t)bits;
        float value = 0;
        memcpy(&value, &narrow, sizeof value);
        cell.binary = value;
    }
    return grid_add(r, &cell);
}

bool read_npy(reader *r, const char *bytes, size_t length, reading *out)
{
    array a = {0};
    if (!parse_header(r, bytes, length, &a))
        return false;
    out->marked_counts = a.kind != 'f';
    out->marked_binary32 = a.kind == 'f' && a.size == sizeof(float);
    out->marked_binary64 = a.kind == 'f' && a.size == sizeof(double);
    for (size_t row = 0; a.columns && row < a.rows; row++) {
        for (size_t column = 0; column < a.columns; column++)
            if (!add_element(r, &a, row, column))
                return false;
        if (!grid_end_row(r))
            return false;
    }
    return lay_out(r, false);
}
