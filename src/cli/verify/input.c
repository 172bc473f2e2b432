#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_input(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

ssize_t read_block(ndice_buffer *bytes, int descriptor)
{
    char block[1 << 16];
    const ssize_t length = read(descriptor, block, sizeof block);
    if (length > 0 && ndice_buffer_append(bytes, block, (size_t)length) != NDICE_OK) {
        errno = ENOMEM;
        return -1;
    }
    return length;
}

static exit_code read_to_end(ndice_buffer *bytes, int descriptor, const char *name)
{
    struct stat file;
    const bool is_too_long = fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
                             (size_t)file.st_size > READING_MAX_BYTES;
    while (!is_too_long && ndice_buffer_length(bytes) <= READING_MAX_BYTES) {
        const ssize_t length = read_block(bytes, descriptor);
        if (length == 0)
            return EXIT_DONE;
        if (length < 0 && errno == EAGAIN)
            (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
        else if (length < 0 && errno != EINTR)
            return fail(errno == ENOMEM ? EXIT_PAST_LIMIT : EXIT_BAD_INPUT, "cannot read %s: %s",
                        name, strerror(errno));
    }
    return fail(EXIT_PAST_LIMIT, "%s is past the limit of %zu MiB", name, READING_MAX_BYTES >> 20);
}

exit_code read_input(ndice_buffer *bytes, const char *path)
{
    if (is_standard_input(path))
        return read_to_end(bytes, STDIN_FILENO, "standard input");
    const int descriptor = open(path, O_RDONLY | O_NOCTTY);
    if (descriptor < 0)
        return fail(EXIT_BAD_INPUT, "cannot read %s: %s%s", path, strerror(errno),
                    strspn(path, "+-") > 0 ? "; if it is part of the expression, quote the whole"
                                           : "");
    const exit_code code = read_to_end(bytes, descriptor, path);
    (void)close(descriptor);
    return code;
}

exit_code report_unreadable(const reading_error *error)
{
    return fail(error->past_limit ? EXIT_PAST_LIMIT : EXIT_BAD_INPUT, "%s", error->message);
}
