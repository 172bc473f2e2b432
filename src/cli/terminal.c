/* Asks the environment and the terminal what they can show. */
#include "terminal.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_WIDTH = 80,
    MAX_WIDTH = 10000
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

size_t terminal_width(int descriptor)
{
    const unsigned long columns = strtoul(variable("COLUMNS"), NULL, 10);
    if (columns > 0 && columns <= MAX_WIDTH)
        return columns;
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                        : DEFAULT_WIDTH;
}

bool terminal_takes_escapes(int descriptor)
{
    return isatty(descriptor) && strcmp(variable("TERM"), "dumb") != 0;
}

terminal terminal_of(int descriptor)
{
    (void)setlocale(LC_CTYPE, "");
    return (terminal){
        .width = terminal_width(descriptor),
        .has_colour = terminal_takes_escapes(descriptor) && *variable("NO_COLOR") == '\0',
        .has_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
    };
}
