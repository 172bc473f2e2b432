/* Small pieces of text for the reports. */
#ifndef ND_VERIFY_WORDING_H
#define ND_VERIFY_WORDING_H

#include "ndice.h"

/* Adds to the text in an array, as far as it fits. */
#define ND_APPEND(array, ...) nd_append_text(array, sizeof(array), __VA_ARGS__)
__attribute__((format(printf, 3, 4))) void nd_append_text(char *text, size_t size,
                                                          const char *format, ...);

/* Stores the text, or its two ends around "...", made safe for a terminal. */
void nd_abridge_into(char *out, size_t size, const char *text);

typedef struct {
    char text[48];
} nd_excerpt;

nd_excerpt nd_abridge(const char *text);

const char *nd_plural(uint64_t count);

#endif
