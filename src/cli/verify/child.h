/* Runs a program that may misbehave, and leaves none of its process group behind. */
#ifndef CLI_VERIFY_CHILD_H
#define CLI_VERIFY_CHILD_H

#include "../report.h"

typedef enum {
    CHILD_EXITED,
    CHILD_CRASHED,
    CHILD_TIMED_OUT,
    CHILD_FLOODED
} child_fate;

typedef struct {
    child_fate fate;
    int number; /* the exit status, or the signal */
} child_ending;

typedef struct {
    double seconds;
    size_t bytes;
} child_limits;

/* Sets `printed` to its standard output. Its input is empty, and it shares our standard error. */
exit_code run_child(child_ending *ending, ndice_buffer *printed, char *const *words,
                    child_limits limits);

#endif
