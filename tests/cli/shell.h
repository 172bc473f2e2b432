/* Runs commands as a user would type them. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

/* The source root, from NDICE_SOURCE. */
const char *source_root(void);

/* A file's text, for free. */
char *read_text_file(const char *path);

/* Moves into an empty folder, with the program that NDICE names first on the PATH, a UTF-8 locale
 * and 80 columns. */
void shell_enter(void);
void shell_leave(void);

/* What sh prints for a command, standard error included, for free. */
char *shell_run(const char *command);

#endif
