/* NumPy's .npy format, versions 1 to 3: a magic string, a header that is a Python dict, and the
 * array's bytes. */
#include "verify/read/reader.h"

#include <stdio.h>
#include <stdlib.h>

static const char MAGIC[] = "\x93NUMPY";

bool nd_is_npy(const char *bytes, size_t length)
{
    return length >= strlen(MAGIC) && memcmp(bytes, MAGIC, strlen(MAGIC)) == 0;
}

static uint64_t load(const char *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static const char *entry(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(nd_reader *r, const char *type, nd_npy *array)
{
    if (*type == '[')
        return nd_refuse(r, 0, "the .npy array is structured; save one field, or stack the fields");
    if (strlen(type) < 4 || !strchr("<>|", type[0]) || !strchr("fiu", type[1]) ||
        !strchr(type[1] == 'f' ? "48" : "1248", type[2]) || nd_is_digit(type[3]))
        return nd_refuse(r, 0, "the .npy dtype %s is not read; save float64, float32 or integers",
                         nd_quote(type, strcspn(type, "'\"")).text);
    array->is_big_endian = type[0] == '>';
    array->kind = type[1];
    array->size = (size_t)(type[2] - '0');
    return true;
}

static bool parse_shape(nd_reader *r, const char *at, nd_npy *array)
{
    size_t extents[2] = {1, 1}, bytes = 0;
    const bool is_opened = *at == '(';
    at += is_opened;
    for (size_t i = 0; is_opened && i < 2 && nd_is_digit(*at); i++) {
        char *end = NULL;
        extents[i] = strtoul(at, &end, 10);
        at = end + strspn(end, "L, ");
    }
    array->rows = extents[0];
    array->columns = extents[1];
    return (is_opened && *at == ')' && !__builtin_mul_overflow(extents[0], extents[1], &bytes) &&
            !__builtin_mul_overflow(bytes, array->size, &bytes)) ||
           nd_refuse(r, 0, "the .npy array must have a shape of one or two dimensions");
}

bool nd_npy_header(nd_reader *r, const char *bytes, size_t length, nd_npy *array)
{
    if (length < 12 || bytes[6] < 1 || bytes[6] > 3)
        return nd_refuse(r, 0, "the .npy file is cut short, or not of version 1, 2 or 3");
    const size_t start = bytes[6] == 1 ? 10 : 12, size = load(bytes + 8, start - 8, false);
    if (size > length - start)
        return nd_refuse(r, 0, "the .npy header is cut short");
    const char *header = nd_reader_copy(r, bytes + start, size);
    *array = (nd_npy){.start = start + size,
                      .is_by_columns = header && *entry(header, "fortran_order") == 'T'};
    return header && parse_type(r, entry(header, "descr"), array) &&
           parse_shape(r, entry(header, "shape"), array);
}

/* An integer is spelled in `text`, since a double may not hold it. */
nd_token nd_npy_element(const nd_npy *array, const char *bytes, char text[24])
{
    const uint64_t bits = load(bytes, array->size, array->is_big_endian);
    nd_token cell = {.kind = ND_TOKEN_NUMBER, .form = ND_VALUE_BINARY, .is_stored = true};
    if (array->kind != 'f') {
        const uint64_t top = (uint64_t)1 << ((8 * array->size - 1) & 63);
        const bool is_negative = array->kind == 'i' && bits >= top;
        char *at = text + 23;
        *at = '\0';
        for (uint64_t rest = is_negative ? 2 * top - bits : bits; rest || !*at; rest /= 10)
            *--at = (char)('0' + rest % 10);
        if (is_negative)
            *--at = '-';
        return (nd_token){
            .kind = ND_TOKEN_NUMBER, .text = at, .length = (uint32_t)(text + 23 - at)};
    }
    const uint32_t narrow = (uint32_t)bits;
    float single = 0;
    memcpy(&single, &narrow, sizeof single);
    memcpy(&cell.binary, &bits, sizeof cell.binary);
    cell.binary = array->size == sizeof single ? (double)single : cell.binary;
    return cell;
}

bool nd_read_npy(nd_reader *r, const char *bytes, size_t length, nd_reading *out)
{
    nd_npy a = {0};
    if (!nd_npy_header(r, bytes, length, &a))
        return false;
    if (r->hints->table > 1)
        return nd_refuse(r, 0, "a .npy file has one table, so --table must be 1");
    if (a.rows * a.columns * a.size != length - a.start)
        return nd_refuse(r, 0,
                         "the .npy file's length does not match its shape; save one whole array");
    out->marked_counts = a.kind != 'f';
    out->marked_binary64 = a.kind == 'f' && a.size == sizeof(double);
    r->table.is_binary32 = a.kind == 'f' && a.size == sizeof(float);
    r->table.rows = a.rows;
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        const size_t row = i / a.columns, column = i % a.columns;
        const size_t place = a.is_by_columns ? column * a.rows + row : i;
        char text[24];
        nd_token cell = nd_npy_element(&a, bytes + a.start + place * a.size, text);
        cell.line = row + 1;
        cell.is_first = column == 0;
        if ((!cell.is_stored && !(cell.text = nd_reader_copy(r, cell.text, cell.length))) ||
            !nd_push(r, &r->cells, cell))
            return false;
    }
    if (!r->cells.count)
        return true;
    r->table.top = nd_shape_of((nd_span){r->cells.at, r->cells.at + a.columns}, 1);
    r->table.top.delimiter = ND_IN_BRACKETS;
    return nd_lay_out(r);
}
