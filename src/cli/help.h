/* --help and --version. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "options.h"

exit_code print_help(command_set command);
exit_code print_version(void);

#endif
