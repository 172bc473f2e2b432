/* Writes through a temporary file, which no error or signal leaves behind. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "progress.h"

enum {
    MAX_LINKS = 40,
    PIPE_BYTES = 1 << 20 /* the most that Linux grants by default */
};

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,  SIGXCPU,
                                    SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM};

/* Static, because signal handlers must reach them. */
static char temporary[PATH_MAX];
static volatile sig_atomic_t has_temporary;

void output_discard(void)
{
    if (has_temporary)
        (void)unlink(temporary);
    has_temporary = false;
    progress_erase(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): an atomic and a write */
}

static void discard_and_die(int number)
{
    output_discard();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void on_fatal_signals(void (*handler)(int))
{
    for (size_t i = 0; i < LENGTH(fatal_signals); i++)
        if (signal(fatal_signals[i], handler) == SIG_IGN) /* as under nohup */
            (void)signal(fatal_signals[i], SIG_IGN);
}

void output_discard_on_signals(void)
{
    on_fatal_signals(discard_and_die);
}

/* The helpers below return -1 or false with errno set, as the system calls do. */

static int create_temporary(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    output_discard_on_signals();
    const int descriptor = mkstemp(temporary);
    has_temporary = descriptor >= 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

/* Replaces the last part of a path by a name, or the whole path if the name is absolute. */
static bool move_beside(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    if (kept + strlen(name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, strlen(name) + 1);
    return true;
}

/* The descriptor that a path such as /dev/fd/1 stands for, or -1. */
static int named_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < LENGTH(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        char *end = NULL;
        const unsigned long number = strtoul(digits, &end, 10);
        if (end > digits && *end == '\0' && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

/* Unlike realpath, this reaches a file that does not exist yet, and stops at a descriptor. */
static bool follow_links(char path[PATH_MAX])
{
    for (int depth = 0; depth < MAX_LINKS; depth++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(path, next, sizeof next - 1);
        if (length < 0 || named_descriptor(path) >= 0)
            return true;
        next[length] = '\0';
        if (!move_beside(path, next))
            return false;
    }
    errno = ELOOP;
    return false;
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int open_replacement(const char target[PATH_MAX], mode_t mode)
{
    memcpy(temporary, target, PATH_MAX);
    const int descriptor = move_beside(temporary, ".ndice-XXXXXX") ? create_temporary() : -1;
    if (descriptor >= 0)
        (void)fchmod(descriptor, mode); /* some file systems have no modes */
    return descriptor;
}

static int open_path(char target[PATH_MAX], const char *path)
{
    if (!move_beside(target, path) || !follow_links(target))
        return -1;
    const int named = named_descriptor(target);
    if (named >= 0)
        return dup(named);
    struct stat older;
    if (stat(path, &older) != 0)
        return errno == ENOENT ? open_replacement(target, new_file_mode()) : -1;
    if (!S_ISREG(older.st_mode))
        return open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return access(target, W_OK) == 0 ? open_replacement(target, older.st_mode & 0777) : -1;
}

static exit_code report_unwritten(const output *out, int error)
{
    return fail(EXIT_UNWRITTEN, "cannot write %s: %s", out->path ? out->path : "standard output",
                strerror(error));
}

exit_code output_open(output *out, const char *path)
{
    (void)signal(SIGXFSZ, SIG_IGN); /* so that the write fails instead */
    *out = (output){.descriptor = STDOUT_FILENO};
    if (path && strcmp(path, "-") != 0) {
        out->path = path;
        out->descriptor = open_path(out->target, path);
        if (out->descriptor < 0)
            return report_unwritten(out, errno);
    }
    out->is_terminal = isatty(out->descriptor);
#ifdef HAVE_F_SETPIPE_SZ
    /* A pipe that holds whole blocks lets the work go on while the reader copies. */
    (void)fcntl(out->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return EXIT_DONE;
}

static void write_all(output *out, const char *text, size_t length)
{
    while (length > 0 && out->error == 0) {
        const ssize_t written = write(out->descriptor, text, length < INT_MAX ? length : INT_MAX);
        if (written >= 0) {
            text += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = out->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            out->error = errno;
        }
    }
}

bool output_write(output *out, const char *text, size_t length)
{
    const bool takes_screen = out->is_terminal && length > 0;
    if (takes_screen)
        progress_give_way();
    write_all(out, text, length);
    if (takes_screen)
        progress_resume(text[length - 1] == '\n');
    return out->error == 0;
}

void output_text(output *out, const char *text)
{
    output_write(out, text, strlen(text));
}

void output_format_text(output *out, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        out->error = ENOMEM;
        return;
    }
    output_write(out, text, (size_t)length);
    free(text);
}

exit_code output_close(output *out, exit_code work)
{
    /* The text reaches the disk before the name does, so a file that exists is whole even after a
     * crash. A file system that cannot sync says EINVAL. */
    if (has_temporary && work == EXIT_DONE && out->error == 0 && fsync(out->descriptor) != 0 &&
        errno != EINVAL)
        out->error = errno;
    if (close(out->descriptor) != 0 && out->error == 0)
        out->error = errno;
    if (has_temporary && work == EXIT_DONE && out->error == 0) {
        if (rename(temporary, out->target) == 0)
            has_temporary = false;
        else
            out->error = errno;
    }
    output_discard();
    /* A reader that has left, such as head, wanted no more. */
    if (work != EXIT_DONE || out->error == 0 || out->error == EPIPE)
        return work;
    return report_unwritten(out, out->error);
}
