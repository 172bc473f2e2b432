/* A line on standard error that shows how far a long job has come. There is one such line. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "ndice.h"

/* Starts the clock and follows the context's work. False if standard error cannot show it. */
bool progress_watch(ndice_ctx *ctx);

/* Between jobs: the next is one of `count` equal parts of the work, after `done` others. */
void progress_set_part(double done, double count);

/* Any thread puts these around a write of some text to a terminal. The line is taken away, and
 * stays away while text keeps coming or its last line is unfinished. */
void progress_give_way(void);
void progress_resume(bool is_line_finished);

/* Safe in a signal handler and on any thread. */
void progress_erase(void);

#endif
