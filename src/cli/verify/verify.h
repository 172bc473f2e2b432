/* ndice verify: judge another program's numbers. */
#ifndef CLI_VERIFY_VERIFY_H
#define CLI_VERIFY_VERIFY_H

#include "../options.h"

exit_code run_verify(const options *chosen);

#endif
