/* Hands a file, or standard input, to the library's verifier. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../expression.h"
#include "checks.h"

typedef struct {
    const char *name;
    int descriptor;
    int error; /* of a read that failed */
} input;

bool is_standard_input(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool reads_samples(const verify_options *own)
{
    for (size_t i = 0; i < own->setting_count; i++)
        if (strcmp(own->settings[i].option, "as") == 0)
            return strcmp(own->settings[i].text, "samples") == 0;
    return false;
}

static ptrdiff_t read_some(void *data, char *bytes, size_t size)
{
    input *from = data;
    for (;;) {
        const ssize_t length = read(from->descriptor, bytes, size);
        if (length >= 0)
            return length;
        if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = from->descriptor, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            from->error = errno;
            return -1;
        }
    }
}

static exit_code open_input(input *from, const verify_options *own)
{
    const char *path = own->path;
    if (!is_standard_input(path))
        *from = (input){path, open(path, O_RDONLY | O_NOCTTY), 0};
    if (from->descriptor < 0)
        return fail(EXIT_BAD_INPUT, "cannot read %s: %s%s", from->name, strerror(errno),
                    strspn(from->name, "+-") > 0
                        ? "; if it is part of the expression, quote the whole"
                        : "");
    struct stat file;
    if (fstat(from->descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
        file.st_size > NDICE_MAX_FILE_BYTES && !reads_samples(own))
        return fail(EXIT_PAST_LIMIT, "%s is past the limit of %d MiB", from->name,
                    NDICE_MAX_FILE_BYTES >> 20);
    return EXIT_DONE;
}

exit_code check_file(ndice_report **report, const options *chosen, const ndice_verifier *verifier,
                     const char *expression, ndice_ctx *ctx)
{
    const verify_options *own = &chosen->verify;
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    input from = {"standard input", STDIN_FILENO, 0};
    exit_code code = own->cases ? EXIT_DONE : parse_expression(&expr, expression, ctx);
    if (code == EXIT_DONE && expr)
        code = report_status(ndice_roll_new(&roll, expr, ctx), ctx);
    if (code == EXIT_DONE)
        code = open_input(&from, own);
    if (code == EXIT_DONE) {
        const ndice_status status =
            roll ? ndice_verify_stream(report, verifier, roll, read_some, &from, ctx)
                 : ndice_verify_cases(report, verifier, expression, read_some, &from, ctx);
        code = from.error
                   ? fail(EXIT_BAD_INPUT, "cannot read %s: %s", from.name, strerror(from.error))
                   : report_status(status, ctx);
    }
    if (from.descriptor > STDIN_FILENO)
        (void)close(from.descriptor);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    return code;
}
