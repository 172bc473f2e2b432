#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../output.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

enum {
    QUIET_MILLISECONDS = 100, /* of an open pipe, before asking whether its owner has gone */
    EXIT_MILLISECONDS = 1     /* between looks for the exit that follows a closed pipe */
};

/* Static, because signal handlers must reach it. 0 while no child runs. */
static volatile sig_atomic_t running_child;

/* The child is named apart from its group, which it may have left. */
static void kill_group(void)
{
    if (running_child > 0) {
        (void)kill(-running_child, SIGKILL);
        (void)kill(running_child, SIGKILL);
    }
}

static void kill_group_and_die(int number)
{
    kill_group();
    if (running_child > 0)
        (void)waitpid(running_child, NULL, 0);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* Returns an errno. Signals wait until the handler knows whom to kill. */
static int spawn(char *const *words, int output_end)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    on_fatal_signals(kill_group_and_die);
    (void)signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t child = 0;
    int error = ENOMEM;
    if (posix_spawn_file_actions_init(&actions) == 0) {
        if (posix_spawnattr_init(&attributes) == 0) {
            (void)posix_spawnattr_setflags(&attributes,
                                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
            (void)posix_spawnattr_setsigmask(&attributes, &before);
            if (posix_spawn_file_actions_adddup2(&actions, output_end, STDOUT_FILENO) == 0 &&
                posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY,
                                                 0) == 0)
                error = posix_spawnp(&child, words[0], &actions, &attributes, words, environ);
            posix_spawnattr_destroy(&attributes);
        }
        posix_spawn_file_actions_destroy(&actions);
    }
    running_child = error == 0 ? child : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

static double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* It stays unreaped, so that its number cannot pass to another group before the kill. */
static bool has_ended(child_ending *ending)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)running_child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        info.si_pid == 0)
        return false;
    *ending =
        (child_ending){info.si_code == CLD_EXITED ? CHILD_EXITED : CHILD_CRASHED, info.si_status};
    return true;
}

/* Appends what one read gives, and returns what read does. */
static ssize_t read_block(ndice_buffer *bytes, int descriptor)
{
    char block[1 << 16];
    const ssize_t length = read(descriptor, block, sizeof block);
    if (length > 0 && ndice_buffer_append(bytes, block, (size_t)length) != NDICE_OK) {
        errno = ENOMEM;
        return -1;
    }
    return length;
}

/* Until the child has ended and the pipe is closed or quiet. Returns an errno. */
static int collect(child_ending *ending, ndice_buffer *printed, int input_end, child_limits limits)
{
    const double deadline = seconds_now() + limits.seconds;
    struct pollfd source = {.fd = input_end, .events = POLLIN};
    while (ndice_buffer_length(printed) <= limits.bytes) {
        const bool was_over = has_ended(ending);
        if (was_over && source.fd < 0)
            return 0;
        const int ready = poll(&source, 1, source.fd < 0 ? EXIT_MILLISECONDS : QUIET_MILLISECONDS);
        if (ready == 0 && was_over)
            return 0;
        const ssize_t length = ready > 0 ? read_block(printed, input_end) : 1;
        if ((ready < 0 || length < 0) && errno != EINTR)
            return errno;
        if (length == 0)
            source.fd = -1;
        if (seconds_now() > deadline) {
            ending->fate = CHILD_TIMED_OUT;
            return 0;
        }
    }
    ending->fate = CHILD_FLOODED;
    return 0;
}

exit_code run_child(child_ending *ending, ndice_buffer *printed, char *const *words,
                    child_limits limits)
{
    ndice_buffer_clear(printed);
    int ends[2];
    if (pipe(ends) != 0)
        return fail(EXIT_PAST_LIMIT, "cannot make a pipe: %s", strerror(errno));
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int error = spawn(words, ends[1]);
    (void)close(ends[1]);
    if (error == 0) {
        const pid_t child = running_child;
        error = collect(ending, printed, ends[0], limits);
        kill_group();
        running_child = 0;
        (void)waitpid(child, NULL, 0);
    }
    (void)close(ends[0]);
    if (error == 0)
        return EXIT_DONE;
    return fail(error == ENOMEM ? EXIT_PAST_LIMIT : EXIT_BAD_INPUT, "cannot run %s: %s",
                quote(words[0]).text, strerror(error));
}
