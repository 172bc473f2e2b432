/* Reads the list of a sweep as it goes, so that a vast range takes no memory. */
#include "sweep.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/integers.h"

static const char PLACEHOLDER[] = "{n}";

static bool read_integer(int64_t *value, const char **text)
{
    char *end = NULL;
    errno = 0;
    *value = strtoimax(*text, &end, 10);
    const bool is_read = end > *text && errno == 0;
    *text = end + strspn(end, " ");
    return is_read;
}

bool sweep_next(sweep *self)
{
    if (self->left > 0) {
        self->left--;
        self->n++;
        return true;
    }
    const char *text = self->rest;
    if (!read_integer(&self->n, &text))
        return false;
    int64_t last = self->n;
    if (strncmp(text, "..", 2) == 0) {
        text += 2;
        if (!read_integer(&last, &text) || last < self->n)
            return false;
    }
    /* The comma of 1,000 marks thousands, for nobody lists a number as 000. */
    if (*text == ',' && text[1] != '\0' && !(text[1] == '0' && strspn(text + 2, "0123456789") > 0))
        text++;
    else if (*text != '\0')
        return false;
    self->rest = text;
    self->left = nd_distance(self->n, last);
    return true;
}

bool sweep_is_at_last(const sweep *self)
{
    return self->left == 0 && *self->rest == '\0';
}

sweep_extent sweep_measure(const char *list)
{
    sweep_extent extent = {0};
    sweep each = {.rest = list};
    for (; sweep_next(&each); each.left = 0) {
        if (extent.length == 0)
            extent.first = each.n;
        extent.last = (int64_t)((uint64_t)each.n + each.left);
        extent.length += (double)each.left + 1;
    }
    return *each.rest == '\0' ? extent : (sweep_extent){0};
}

bool mentions_n(const char *text)
{
    return text && strstr(text, PLACEHOLDER);
}

exit_code fill_in_n(ndice_buffer *out, const char *pattern, int64_t n)
{
    ndice_buffer_clear(out);
    for (const char *found = NULL; (found = strstr(pattern, PLACEHOLDER)) != NULL;) {
        nd_buffer_add(out, pattern, (size_t)(found - pattern));
        nd_buffer_add_integer(out, n);
        pattern = found + strlen(PLACEHOLDER);
    }
    nd_buffer_add_text(out, pattern);
    return report_status(nd_buffer_status(out), NULL);
}

exit_code report_sweep_stopped(exit_code code, int64_t n)
{
    return fail(code, "the sweep stopped at n = %" PRId64, n);
}
