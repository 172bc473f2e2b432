#include "plan/rows.h"

enum {
    BLOCK_BYTES = 256 << 10
};

ndice_status ndice_rows_write(ndice_rows *rows, ndice_render_fn render, ndice_sink_fn sink,
                              void *data)
{
    ndice_buffer block = {0};
    ndice_status status = NDICE_OK;
    for (bool more = true; more && status == NDICE_OK;) {
        ndice_row *row = NULL;
        status = ndice_rows_next(&row, rows);
        more = row != NULL;
        if (more)
            status = render(&block, row, data);
        if (status == NDICE_OK && block.length >= (more ? BLOCK_BYTES : 1)) {
            if (!sink(block.text, block.length, data))
                status = ND_FAIL(rows->progress.ctx, NDICE_ERROR_CANCELLED, "the sink stopped");
            ndice_buffer_clear(&block);
        }
    }
    nd_buffer_release(&block);
    return nd_explain(status, rows->progress.ctx);
}
