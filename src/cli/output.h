/* Where results go: standard output, or a file that appears only when it is complete. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <limits.h>

#include "report.h"

typedef struct {
    int descriptor;
    bool is_terminal;
    int error;             /* of the first failed write; later writes do nothing */
    const char *path;      /* as the user gave it; NULL for standard output */
    char target[PATH_MAX]; /* the path, with symbolic links followed */
} output;

/* NULL or "-" means standard output. One output may be open at a time. */
exit_code output_open(output *out, const char *path);

/* These are unbuffered. The result is false once any write has failed. */
bool output_write(output *out, const char *text, size_t length);
void output_text(output *out, const char *text);
void output_format_text(output *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts the file in place if the work's code is EXIT_DONE and all was written, and otherwise
 * discards it. Returns the program's exit code. */
exit_code output_close(output *out, exit_code work);

/* Removes an unfinished file and the line of progress. Safe in a signal handler and on any thread.
 */
void output_discard(void);

/* Has the signals that end the program call output_discard first. */
void output_discard_on_signals(void);

/* Gives those signals a handler, but for any that is ignored. */
void on_fatal_signals(void (*handler)(int));

#endif
