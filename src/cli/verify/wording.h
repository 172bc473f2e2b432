/* Small pieces of text for the reports. */
#ifndef CLI_VERIFY_WORDING_H
#define CLI_VERIFY_WORDING_H

#include "../report.h"

/* Adds to the text in an array, as far as it fits. */
#define APPEND(array, ...) append_text(array, sizeof(array), __VA_ARGS__)
void append_text(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

typedef struct {
    char text[48];
} excerpt;

/* The text, or its two ends around "...", with '?' for whatever is not printable ASCII. */
excerpt abridge(const char *text);

/* The byte if it is printable ASCII, and otherwise '?'. */
char printable(char byte);

const char *plural(uint64_t count);

#endif
