/* Running a contender in a child process. A child that fails ends the benchmark. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stdint.h>

enum {
    MAX_WORDS = 32
};

/* A program and its arguments, up to the first NULL. */
typedef struct {
    const char *words[MAX_WORDS];
} command;

typedef struct {
    double seconds;     /* the best of several runs */
    double peak_bytes;  /* resident, the most of those runs */
    uint64_t digest;    /* of the answer, where it was read */
    double table_bytes; /* of all the counts, where the contender gives it */
} measurement;

/* A program that times itself and prints the line that contender.h describes. */
measurement measure_table(const command *contender);

/* A whole process, from its start to its exit, with its output sent to /dev/null. */
measurement measure_process(const command *contender);

/* The same, with its output read from a pipe and thrown away. */
measurement measure_piped(const command *contender);

/* A run that is not timed. */
void run_once(const command *program);

/* A hash of all that a program prints, from a run that is not timed. */
uint64_t digest_output(const command *contender);

#endif
