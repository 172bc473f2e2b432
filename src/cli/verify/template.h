/* Text with {NAME} in it. */
#ifndef CLI_VERIFY_TEMPLATE_H
#define CLI_VERIFY_TEMPLATE_H

#include "../report.h"

/* Appends the replacement of a part of the text, which is given with its braces. */
typedef exit_code (*replace_fn)(ndice_buffer *out, const char *braced, size_t length,
                                const void *data);

/* Sets out to the pattern, with every innermost pair of braces replaced. */
exit_code fill_template(ndice_buffer *out, const char *pattern, replace_fn replace,
                        const void *data);

exit_code append_bytes(ndice_buffer *out, const char *text, size_t length);

#endif
