/* What the reader's screen can show. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t width;
    bool has_colour, has_unicode;
} terminal;

terminal terminal_of(int descriptor);

#endif
