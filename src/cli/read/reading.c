/* From a file's bytes to its values. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

/* Only where a language prints the type: a title that mentions float32 loosens nothing. */
static bool shows_binary32(const char *text)
{
    static const char *const signs[] = {"dtype=float32", "dtype: float32", "np.float32(",
                                        "Float32Array",  "{Float32}",      "Float32["};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}

static bool read_text(reader *r, const char *bytes, size_t length, reading *out)
{
    if (!tokenise(r, bytes, length))
        return false;
    out->marked_binary32 = shows_binary32(r->text);
    if (!r->token_count)
        return true;
    span nest = {0};
    return find_nest(r, &nest) ? read_nest(r, nest) : read_rows(r);
}

bool read_values(reading *out, const char *bytes, size_t length, const reading_hints *hints,
                 reading_error *error)
{
    *out = (reading){.shape = "no numbers"};
    *error = (reading_error){0};
    reader r = {.hints = hints, .error = error, .storage = &out->storage};
    if (length > READING_MAX_BYTES)
        return refuse_past_limit(&r, 0, "the file's size in bytes", READING_MAX_BYTES);
    bool read = is_npy(bytes, length) ? read_npy(&r, bytes, length, out)
                                      : read_text(&r, bytes, length, out);
    read = read && (!r.grid.count || (pair_within_list(&r) && take_columns(&r, out)));
    reader_finish(&r);
    if (read)
        reading_measure(out);
    return read;
}

void reading_release(reading *values)
{
    storage_release(values->storage);
    *values = (reading){0};
}

void reading_measure(reading *values)
{
    bool first = true;
    values->most_places = 0;
    values->most_digits = 0;
    for (size_t i = 0; i < values->count; i++) {
        const char *text = values->values[i].text;
        if (!text || values->values[i].form > VALUE_DECIMAL)
            continue;
        const char *end = text + strcspn(text, "e"), *point = strchr(text, '.');
        const char *lead = text + strspn(text, "-0.");
        size_t digits = (size_t)(end - lead) - (point && point > lead);
        int64_t places = (point ? end - point - 1 : 0) - (*end ? strtol(end + 1, NULL, 10) : 0);
        if (first || places > values->most_places)
            values->most_places = places;
        if (digits > values->most_digits)
            values->most_digits = digits;
        first = false;
    }
    values->all_zero = values->most_digits == 0;
}
