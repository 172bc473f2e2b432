#include "template.h"

#include <string.h>

exit_code append_bytes(ndice_buffer *out, const char *text, size_t length)
{
    return report_status(ndice_buffer_append(out, text, length), NULL);
}

exit_code fill_template(ndice_buffer *out, const char *pattern, replace_fn replace,
                        const void *data)
{
    ndice_buffer_clear(out);
    exit_code code = EXIT_DONE;
    while (*pattern && code == EXIT_DONE) {
        size_t length = 1 + strcspn(pattern + 1, "{}");
        if (pattern[0] == '{' && pattern[length] == '}')
            code = replace(out, pattern, ++length, data);
        else
            code = append_bytes(out, pattern, length);
        pattern += length;
    }
    return code;
}
