/* Statistics, quantiles, charts and verdicts. */
#include "binding.h"

#include "base/buffer.h"

/* Borrows the roll and releases the GIL. With any status, `end` must follow. */
static ndice_status begin(prepared **borrowed, call *self, handle *owner)
{
    *borrowed = borrow_roll(owner);
    self->has_raised = !*borrowed;
    release_gil(self);
    return *borrowed ? prepare(*borrowed, self) : NDICE_ERROR_MEMORY;
}

static bool end(prepared *borrowed, call *self, ndice_status status)
{
    take_gil(self);
    if (borrowed)
        return_roll(borrowed);
    return succeeded(self, status);
}

static PyObject *is_endless(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", read_options, &self, read_handle, &owner))
        return NULL;
    prepared *borrowed = NULL;
    const ndice_status status = begin(&borrowed, &self, owner);
    const bool answer = status == NDICE_OK && ndice_roll_is_endless(borrowed->roll);
    return end(borrowed, &self, status) ? PyBool_FromLong(answer) : NULL;
}

static PyObject *statistic(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    int which = 0;
    int is_exact = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&ip", read_options, &self, read_handle, &owner, &which,
                          &is_exact))
        return NULL;
    prepared *borrowed = NULL;
    ndice_stats *stats = NULL;
    double rounded = 0;
    mpq_t value;
    mpq_init(value);
    ndice_status status = begin(&borrowed, &self, owner);
    if (status == NDICE_OK)
        status = ndice_roll_stats(&stats, borrowed->roll, &self.ctx);
    if (status == NDICE_OK && is_exact) {
        status = ndice_stats_value(value, stats, (ndice_statistic)which);
        /* An end that does not exist is an infinity. */
        is_exact = status != NDICE_ERROR_NO_VALUE || which > NDICE_STATISTIC_MAX;
    }
    if (stats && !is_exact)
        status = ndice_stats_double(&rounded, stats, (ndice_statistic)which, NDICE_ROUND_EVEN);
    ndice_stats_free(stats);
    PyObject *result = NULL;
    if (end(borrowed, &self, status))
        result = is_exact ? make_ratio(value) : PyFloat_FromDouble(rounded);
    mpq_clear(value);
    return result;
}

static PyObject *exact_quantile(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    PyObject *pair = NULL;
    int is_upper = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&Op", read_options, &self, read_handle, &owner, &pair,
                          &is_upper))
        return NULL;
    mpq_t q;
    mpq_init(q);
    PyObject *result = NULL;
    if (read_ratio(q, pair)) {
        prepared *borrowed = NULL;
        ndice_stats *stats = NULL;
        int64_t x = 0;
        ndice_status status = begin(&borrowed, &self, owner);
        if (status == NDICE_OK)
            status = ndice_roll_stats(&stats, borrowed->roll, &self.ctx);
        if (status == NDICE_OK)
            status = (is_upper ? ndice_stats_upper_quantile : ndice_stats_quantile)(&x, stats, q);
        ndice_stats_free(stats);
        result = end(borrowed, &self, status) ? PyLong_FromLong(x) : NULL;
    }
    mpq_clear(q);
    return result;
}

static PyObject *rounded_quantiles(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    const char *levels = NULL;
    Py_ssize_t bytes = 0;
    int is_upper = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&y#p", read_options, &self, read_handle, &owner, &levels,
                          &bytes, &is_upper))
        return NULL;
    PyObject *result = PyBytes_FromStringAndSize(NULL, bytes);
    if (!result)
        return NULL;
    int64_t *x = (void *)PyBytes_AsString(result);
    prepared *borrowed = NULL;
    ndice_status status = begin(&borrowed, &self, owner);
    if (status == NDICE_OK)
        status = ndice_roll_rounded_quantiles(x, borrowed->roll, (const void *)levels,
                                              (size_t)bytes / sizeof *x, is_upper, &self.ctx);
    if (!end(borrowed, &self, status))
        Py_CLEAR(result);
    return result;
}

/* ---- Charts ---- */

static bool collect(const char *text, size_t length, void *buffer)
{
    return ndice_buffer_append(buffer, text, length) == NDICE_OK;
}

static ndice_status draw(ndice_document *document, ndice_roll *roll, const char *name)
{
    ND_TRY(ndice_document_begin(document, 0, &roll, &name, 1, NULL));
    ND_TRY(ndice_document_add_rows(document, NULL, 0));
    return ndice_document_finish(document);
}

static PyObject *chart(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&s", read_options, &self, read_handle, &owner, &name))
        return NULL;
    prepared *borrowed = NULL;
    ndice_document *document = NULL;
    ndice_buffer svg = {0};
    ndice_status status = begin(&borrowed, &self, owner);
    if (status == NDICE_OK)
        status = ndice_document_new(&document, NDICE_FORMAT_SVG, 0, 0, collect, &svg, &self.ctx);
    if (status == NDICE_OK)
        status = draw(document, borrowed->roll, name);
    ndice_document_free(document);
    PyObject *result =
        end(borrowed, &self, status) ? PyUnicode_FromString(ndice_buffer_text(&svg)) : NULL;
    nd_buffer_release(&svg);
    return result;
}

/* ---- Verdicts ---- */

static bool set_verifier(ndice_verifier *verifier, PyObject *settings, call *self)
{
    if (!verifier)
        return succeeded(self, ND_OUT_OF_MEMORY(&self->ctx));
    for (Py_ssize_t i = 0; i < PyList_Size(settings); i++) {
        const char *name = NULL;
        const char *value = NULL;
        if (!PyArg_ParseTuple(PyList_GetItem(settings, i), "ss", &name, &value) ||
            !succeeded(self, ndice_verifier_set(verifier, name, value, &self->ctx)))
            return false;
    }
    return true;
}

typedef struct {
    int type; /* an ndice_element, or -1 for samples and for no array */
    const char *elements;
    Py_ssize_t bytes;
} array;

static ndice_status judge(char **failure, const ndice_verifier *verifier, ndice_roll *roll,
                          array places, array got, ndice_ctx *ctx)
{
    const size_t count = (size_t)got.bytes / (got.type == NDICE_ELEMENT_FLOAT ? 4 : 8);
    ndice_report *report = NULL;
    if (got.type < 0)
        ND_TRY(ndice_verify_samples(&report, verifier, roll, (const void *)got.elements, NULL,
                                    count, ctx));
    else
        ND_TRY(
            ndice_verify_arrays(&report, verifier, roll, places.type < 0 ? NULL : places.elements,
                                places.type < 0 ? NDICE_ELEMENT_INT64 : (ndice_element)places.type,
                                got.elements, (ndice_element)got.type, count, ctx));
    const ndice_status status = ndice_report_passed(report)
                                    ? NDICE_OK
                                    : ndice_format_report(failure, report, NDICE_REPORT_TEXT);
    ndice_report_free(report);
    return status;
}

static PyObject *verify(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    PyObject *settings = NULL;
    array places;
    array got;
    if (!PyArg_ParseTuple(arguments, "O&O&O!(iy#)(iy#)", read_options, &self, read_handle, &owner,
                          &PyList_Type, &settings, &places.type, &places.elements, &places.bytes,
                          &got.type, &got.elements, &got.bytes))
        return NULL;
    ndice_verifier *verifier = ndice_verifier_new();
    PyObject *result = NULL;
    if (set_verifier(verifier, settings, &self)) {
        prepared *borrowed = NULL;
        char *failure = NULL;
        ndice_status status = begin(&borrowed, &self, owner);
        if (status == NDICE_OK)
            status = judge(&failure, verifier, borrowed->roll, places, got, &self.ctx);
        result = end(borrowed, &self, status) ? Py_BuildValue("z", failure) : NULL;
        ndice_text_free(failure);
    }
    ndice_verifier_free(verifier);
    return result;
}

PyMethodDef question_functions[] = {
    {"is_endless", is_endless, METH_VARARGS, NULL},
    {"statistic", statistic, METH_VARARGS, NULL},
    {"exact_quantile", exact_quantile, METH_VARARGS, NULL},
    {"rounded_quantiles", rounded_quantiles, METH_VARARGS, NULL},
    {"chart", chart, METH_VARARGS, NULL},
    {"verify", verify, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
