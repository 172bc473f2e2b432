#include "page.h"

#include <stdlib.h>

ndice_status page_open(page *sheet)
{
    *sheet = (page){0};
    sheet->file = open_memstream(&sheet->text, &sheet->length);
    return sheet->file ? NDICE_OK : NDICE_ERROR_MEMORY;
}

ndice_status page_send(page *sheet, output *out)
{
    const bool is_whole = !ferror(sheet->file);
    ndice_status status = fclose(sheet->file) == 0 && is_whole ? NDICE_OK : NDICE_ERROR_MEMORY;
    if (status == NDICE_OK && !output_write(out, sheet->text, sheet->length))
        status = NDICE_ERROR_CANCELLED;
    free(sheet->text);
    return status;
}
