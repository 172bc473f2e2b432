/* Picks the command, and ends cleanly if GMP runs out of memory. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "help.h"
#include "output.h"

/* GMP cannot recover from a failed allocation, and by default it aborts. */
static void *allocated(void *block)
{
    static const char message[] = "ndice: out of memory\n";
    if (block)
        return block;
    output_discard();
    output_write(&(output){.descriptor = STDERR_FILENO}, message, sizeof message - 1);
    _exit(EXIT_PAST_LIMIT);
}

static void *allocate(size_t size)
{
    return allocated(malloc(size));
}

static void *reallocate(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return allocated(realloc(block, size));
}

static exit_code run_command(command_set command, exit_code (*run)(const options *), int argc,
                             char **argv)
{
    options chosen;
    exit_code code = options_read(&chosen, command, argc, argv);
    if (code == EXIT_DONE && chosen.help)
        code = print_help(command);
    else if (code == EXIT_DONE)
        code = chosen.version ? print_version() : run(&chosen);
    options_clear(&chosen);
    return code;
}

int main(int argc, char **argv)
{
    mp_set_memory_functions(allocate, reallocate, NULL);
    if (argc > 1 && strcmp(argv[1], "verify") == 0)
        return (int)run_command(COMMAND_VERIFY, run_verify, argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "stats") == 0)
        return (int)run_command(COMMAND_STATS, run_stats, argc - 1, argv + 1);
    return (int)run_command(COMMAND_DISTRIBUTION, run_distribution, argc, argv);
}
