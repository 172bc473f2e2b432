#include "cli/shell.h"

#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <check.h>

static char *scratch;

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

const char *source_root(void)
{
    return variable("NDICE_SOURCE", ".");
}

static char *read_all(FILE *file)
{
    char *text = NULL;
    size_t length = 0;
    FILE *copy = open_memstream(&text, &length);
    ck_assert_ptr_nonnull(copy);
    for (int byte = fgetc(file); byte != EOF; byte = fgetc(file))
        (void)fputc(byte, copy);
    ck_assert_int_eq(fclose(copy), 0);
    ck_assert_msg(strlen(text) == length, "a NUL byte follows: %.200s", text);
    return text;
}

char *read_text_file(const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot read %s", path);
    char *text = read_all(file);
    (void)fclose(file);
    return text;
}

void shell_enter(void)
{
    char *program = realpath(variable("NDICE", ""), NULL);
    ck_assert_msg(program, "NDICE must name the built command");
    char *path = NULL;
    ck_assert_int_gt(asprintf(&path, "%s:%s", dirname(program), variable("PATH", "")), 0);
    setenv("PATH", path, 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("COLUMNS", "80", 1);
    free(path);
    free(program);

    ck_assert_int_gt(asprintf(&scratch, "%s/ndice-test-XXXXXX", variable("TMPDIR", "/tmp")), 0);
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    ck_assert_int_eq(chdir(scratch), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void shell_leave(void)
{
    ck_assert_int_eq(chdir("/"), 0);
    ck_assert_int_eq(nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    free(scratch);
}

char *shell_run(const char *command)
{
    char *script = NULL;
    ck_assert_int_gt(asprintf(&script, "exec 2>&1 </dev/null; %s", command), 0);
    FILE *shell = popen(script, "r"); /* NOLINT(cert-env33-c): the shell is what is wanted */
    ck_assert_ptr_nonnull(shell);
    char *output = read_all(shell);
    ck_assert_int_ne(pclose(shell), -1);
    free(script);
    return output;
}
