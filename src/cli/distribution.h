/* The default command: a distribution, or the chance of one event. */
#ifndef CLI_DISTRIBUTION_H
#define CLI_DISTRIBUTION_H

#include "options.h"

exit_code run_distribution(const options *chosen);

#endif
