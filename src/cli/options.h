/* The command line, read into one structure. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "values.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum {
    COMMAND_DISTRIBUTION = 1 << 0,
    COMMAND_VERIFY = 1 << 1,
    COMMAND_STATS = 1 << 2,
    ANSWERING_COMMANDS = COMMAND_DISTRIBUTION | COMMAND_STATS,
    EVERY_COMMAND = ANSWERING_COMMANDS | COMMAND_VERIFY
} command_set;

enum {
    MAX_VERIFIER_OPTIONS = 16,
    MAX_QUANTILES = 256
};

typedef struct {
    const char *path;                        /* of the values, or NULL */
    char *const *command;                    /* of a sweep, ending with NULL */
    argument settings[MAX_VERIFIER_OPTIONS]; /* for the library's verifier, each name once */
    size_t setting_count;
    bool cases;
    double timeout; /* in seconds; 0 for the default */
} verify_options;

typedef struct {
    bool is_upper;
    const char *level; /* as it was written */
} quantile_request;

typedef struct {
    choice_list show; /* of ndice_statistic */
    quantile_request quantiles[MAX_QUANTILES];
    size_t quantile_count;
} stats_options;

typedef struct {
    const char *expression;
    const char *rivals[NDICE_MAX_ROLLS - 1];
    size_t rival_count;
    const char *sweep; /* the values of n as they were written, or NULL */

    bool has_quantity;
    ndice_quantity quantity;
    bound from, to, at, at_least, at_most;
    shard piece;

    column_list show; /* empty for the format's default */
    size_t digits;
    ndice_rounding rounding;
    uint64_t modulus; /* or 0 */
    bool has_format;  /* if not, table on a terminal and otherwise tsv */
    ndice_format format;
    bool header;
    const char *output_path;

    ndice_method method;
    uint64_t max_memory; /* 0 for the default */
    unsigned threads;
    bool check, force, estimate;

    stats_options stats;
    verify_options verify;

    bool help, version;
} options;

typedef struct {
    const char *name;
    const char *argument; /* its name in the help; NULL for a switch */
    char letter;          /* of the short form, or 0 */
    command_set commands;
    exit_code (*take)(options *chosen, argument given);
    const char *help;
    const char *heading; /* of the part of the help that this option opens, or NULL */
} option_spec;

enum {
    MAX_OPTIONS = 64
};

/* Ends with an entry that has no name. */
extern const option_spec option_table[];

/* Call options_clear afterwards, whatever the result. */
exit_code options_read(options *chosen, command_set command, int argc, char **argv);
void options_clear(options *chosen);

/* The ends of the event, or else of the rows. */
const bound *lower_bound(const options *chosen);
const bound *upper_bound(const options *chosen);

/* With these values for those two ends. */
question question_for(const options *chosen, const bound *lower, const bound *upper);

/* A context with the chosen method, threads, check and limits; NULL if memory ran out. */
ndice_ctx *options_context(const options *chosen);

#endif
