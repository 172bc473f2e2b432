/* What the fuzz targets share. Each is a libFuzzer entry point, which a test also replays. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ndice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            (void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition);                  \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* With a NUL after it. Release it with free. */
static inline char *terminated(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    return memcpy(text, data, size);
}

static inline bool is_printable(const char *message)
{
    for (; *message; message++)
        if ((unsigned char)*message < ' ' || *message == 0x7F)
            return false;
    return true;
}

#endif
