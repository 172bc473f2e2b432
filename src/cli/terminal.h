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

/* These leave the locale alone, so they are safe while other threads run. */
size_t terminal_width(int descriptor);
bool terminal_takes_escapes(int descriptor);

#endif
