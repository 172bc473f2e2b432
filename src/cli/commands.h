/* The three commands. Each reports its own errors, and returns the program's exit code. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options.h"

/* The default: a distribution, or the chance of one event. */
exit_code run_distribution(const options *chosen);
exit_code run_stats(const options *chosen);
exit_code run_verify(const options *chosen);

#endif
