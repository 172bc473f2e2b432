/* Text that is printed in memory, and reaches the output in one write. */
#ifndef CLI_PAGE_H
#define CLI_PAGE_H

#include <stdio.h>

#include "output.h"

typedef struct {
    FILE *file;
    char *text;
    size_t length;
} page;

ndice_status page_open(page *sheet);

/* Closes the page. A failed write is NDICE_ERROR_CANCELLED. */
ndice_status page_send(page *sheet, output *out);

#endif
