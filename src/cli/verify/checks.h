/* The two ways to a report. Each returns EXIT_DONE if it made one, pass or fail, and has otherwise
 * said why not. */
#ifndef CLI_VERIFY_CHECKS_H
#define CLI_VERIFY_CHECKS_H

#include "../options.h"

/* Judges the file, or standard input. */
exit_code check_file(ndice_report **report, const options *chosen, const ndice_verifier *verifier,
                     const char *expression, ndice_ctx *ctx);

/* Gives the report of the first n that fails, or else of the last. */
exit_code check_sweep(ndice_report **report, const options *chosen, const ndice_verifier *verifier,
                      const char *pattern, ndice_ctx *ctx);

bool is_standard_input(const char *path);

/* Whether the input is rolled outcomes, whose length has no limit. */
bool reads_samples(const verify_options *own);

#endif
