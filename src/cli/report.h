/* Exit codes, and messages on standard error. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "base/text.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef enum {
    EXIT_DONE = 0,
    EXIT_WRONG_VALUE = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_PAST_LIMIT = 3,
    EXIT_UNWRITTEN = 4
} exit_code;

/* Prints one line and returns the code. Control characters in the arguments are made harmless. */
exit_code fail(exit_code code, const char *format, ...) PRINTF_LIKE(2, 3);

/* The exit code for a status, printing the context's message unless the status is NDICE_OK. */
exit_code report_status(ndice_status status, const ndice_ctx *ctx);

/* Prints the text around an offset, with a caret under the character there. */
void report_place(const char *text, size_t offset);

/* Enough of an argument to recognise it in a message. */
nd_quotation quote(const char *text);

#endif
