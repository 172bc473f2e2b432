/* The bytes to be judged. */
#ifndef CLI_VERIFY_INPUT_H
#define CLI_VERIFY_INPUT_H

#include <sys/types.h>

#include "../read/reading.h"
#include "../report.h"

bool is_standard_input(const char *path);

/* Appends what one read gives, and returns what read does. */
ssize_t read_block(ndice_buffer *bytes, int descriptor);

/* A whole file, or standard input. It stops at READING_MAX_BYTES. */
exit_code read_input(ndice_buffer *bytes, const char *path);

exit_code report_unreadable(const reading_error *error);

#endif
