/* Chances and counts: at given outcomes, row by row, and as a whole table. */
#include "binding.h"

#include <float.h>
#include <stdlib.h>

/* As in ndice/_values.py. */
typedef enum {
    FORM_DOUBLE,
    FORM_LOG,
    FORM_FRACTION,
    FORM_COUNT,
    FORM_TOTAL
} form;

typedef struct {
    call *self;
    form wanted;
    ndice_query *query;
    mpq_t value;
    mpz_t ways;
    double *doubles;
    PyObject *list;
} reader;

/* Exact numbers are quickest from a query with no column. */
static ndice_status open_reader(reader *out, call *self, int wanted, uint64_t modulus)
{
    *out = (reader){.self = self, .wanted = (form)wanted, .query = ndice_query_new()};
    mpq_init(out->value);
    mpz_init(out->ways);
    if (!out->query)
        return ND_OUT_OF_MEMORY(&self->ctx);
    const ndice_column column = wanted == FORM_LOG ? NDICE_COLUMN_LOG : NDICE_COLUMN_DOUBLE;
    ND_TRY(ndice_query_set_columns(out->query, &column, wanted <= FORM_LOG));
    ND_TRY(ndice_query_set_digits(out->query, DBL_DECIMAL_DIG));
    return ndice_query_set_modulus(out->query, modulus);
}

static void close_reader(reader *from)
{
    ndice_query_free(from->query);
    mpq_clear(from->value);
    mpz_clear(from->ways);
}

/* Without the GIL. */
static ndice_status read_exact(reader *from, ndice_row *row)
{
    if (from->wanted == FORM_FRACTION) {
        ND_TRY(ndice_row_probability(from->value, row));
        return admit_objects(from->self, ratio_bytes(from->value));
    }
    ND_TRY((from->wanted == FORM_COUNT ? ndice_row_count : ndice_row_total)(from->ways, row));
    return admit_objects(from->self, integer_bytes(from->ways));
}

static PyObject *make_exact(const reader *from)
{
    return from->wanted == FORM_FRACTION ? make_ratio(from->value) : make_integer(from->ways);
}

/* ---- At given outcomes ---- */

static ndice_status keep_value(size_t index, ndice_row *row, void *data)
{
    reader *from = data;
    if (from->wanted <= FORM_LOG)
        return (from->wanted == FORM_LOG ? ndice_row_log : ndice_row_double)(&from->doubles[index],
                                                                             row);
    ND_TRY(read_exact(from, row));
    take_gil(from->self);
    PyObject *item = make_exact(from);
    from->self->has_raised = !item || PyList_Append(from->list, item) || PyErr_CheckSignals();
    Py_XDECREF(item);
    release_gil(from->self);
    return from->self->has_raised ? NDICE_ERROR_CANCELLED : NDICE_OK;
}

static PyObject *values(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    int quantity = 0;
    int wanted = 0;
    const char *outcomes = NULL;
    Py_ssize_t bytes = 0;
    unsigned long long modulus = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&iiy#K", read_options, &self, read_handle, &owner,
                          &quantity, &wanted, &outcomes, &bytes, &modulus))
        return NULL;
    PyObject *result = wanted <= FORM_LOG ? PyBytes_FromStringAndSize(NULL, bytes) : PyList_New(0);
    prepared *borrowed = result ? borrow_roll(owner) : NULL;
    if (!borrowed) {
        Py_XDECREF(result);
        return NULL;
    }
    reader from;
    ndice_status status = open_reader(&from, &self, wanted, modulus);
    from.list = result;
    from.doubles = wanted <= FORM_LOG ? (void *)PyBytes_AsString(result) : NULL;
    release_gil(&self);
    if (status == NDICE_OK)
        status = ndice_query_set_quantity(from.query, (ndice_quantity)quantity);
    if (status == NDICE_OK)
        status = prepare(borrowed, &self);
    if (status == NDICE_OK)
        status = ndice_roll_visit(borrowed->roll, from.query, (const void *)outcomes,
                                  (size_t)bytes / sizeof(int64_t), keep_value, &from, &self.ctx);
    if (!finish(&self, status))
        Py_CLEAR(result);
    close_reader(&from);
    return_roll(borrowed);
    return result;
}

/* ---- Row by row. A generator holds the cursor, so only one thread is ever in it. ---- */

static const char CURSOR_NAME[] = "ndice.rows";

typedef struct {
    call self;
    PyObject *options; /* which hold the call's callback */
    PyObject *capsule; /* which holds the roll */
    prepared *borrowed;
    reader from;
    ndice_rows *rows;
} cursor;

static void free_cursor(cursor *at)
{
    ndice_rows_free(at->rows);
    close_reader(&at->from);
    return_roll(at->borrowed);
    Py_DECREF(at->capsule);
    Py_DECREF(at->options);
    free(at);
}

static void free_cursor_capsule(PyObject *capsule)
{
    free_cursor(PyCapsule_GetPointer(capsule, CURSOR_NAME));
}

static PyObject *open_rows(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    cursor *at = calloc(1, sizeof *at);
    if (!at)
        return PyErr_NoMemory();
    handle *owner = NULL;
    int wanted = 0;
    long long first = 0;
    long long last = 0;
    if (PyArg_ParseTuple(arguments, "OOiLL", &at->options, &at->capsule, &wanted, &first, &last) &&
        read_options(at->options, &at->self) && read_handle(at->capsule, &owner))
        at->borrowed = borrow_roll(owner);
    if (!at->borrowed) {
        free(at);
        return NULL;
    }
    Py_INCREF(at->options);
    Py_INCREF(at->capsule);
    release_gil(&at->self);
    ndice_status status = open_reader(&at->from, &at->self, wanted, 0);
    if (status == NDICE_OK) {
        ndice_query_set_range(at->from.query, first, last);
        status = prepare(at->borrowed, &at->self);
    }
    if (status == NDICE_OK)
        status =
            ndice_roll_joint_rows(&at->rows, at->borrowed->roll, at->from.query, &at->self.ctx);
    PyObject *capsule =
        finish(&at->self, status) ? PyCapsule_New(at, CURSOR_NAME, free_cursor_capsule) : NULL;
    if (!capsule)
        free_cursor(at);
    return capsule;
}

static PyObject *make_outcome(const ndice_row *row)
{
    size_t width = 0;
    const int64_t *results = ndice_row_outcomes(row, &width);
    if (width == 1)
        return PyLong_FromLong(*results);
    PyObject *tuple = PyTuple_New((Py_ssize_t)width);
    for (size_t i = 0; tuple && i < width; i++) {
        PyObject *result = PyLong_FromLong(results[i]);
        if (!result || PyTuple_SetItem(tuple, (Py_ssize_t)i, result) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *next_row(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    cursor *at = PyCapsule_GetPointer(capsule, CURSOR_NAME);
    if (!at)
        return NULL;
    /* Fractions are streamed, and counts are all kept. */
    if (at->from.wanted == FORM_FRACTION)
        at->self.object_bytes = 0;
    ndice_row *row = NULL;
    release_gil(&at->self);
    ndice_status status = ndice_rows_next(&row, at->rows);
    const bool is_over = !row || ndice_row_is_remainder(row);
    if (!is_over)
        status = read_exact(&at->from, row);
    if (!finish(&at->self, status))
        return NULL;
    if (is_over)
        Py_RETURN_NONE;
    PyObject *outcome = make_outcome(row);
    return outcome ? Py_BuildValue("NN", outcome, make_exact(&at->from)) : NULL;
}

/* ---- The whole table ---- */

/* Making the objects needs the GIL, so other threads get a turn after so many bytes of them. */
static const double TURN_BYTES = 1 << 20;

typedef struct {
    call *self;
    const ndice_dist *dist;
    PyObject *dict;
    mpz_t count;
    mpz_t mirrored;
} table_copy;

/* The rows of a symmetric table share their objects, which halves the time and the memory. */
static PyObject *make_count(table_copy *copy, size_t row)
{
    const size_t mirror = ndice_dist_size(copy->dist) - 1 - row;
    const int64_t opposite = ndice_dist_outcome(copy->dist, mirror);
    if (!succeeded(copy->self,
                   ndice_dist_count(copy->count, copy->dist, ndice_dist_outcome(copy->dist, row))))
        return NULL;
    if (mirror < row && ndice_dist_count(copy->mirrored, copy->dist, opposite) == NDICE_OK &&
        mpz_cmp(copy->count, copy->mirrored) == 0) {
        PyObject *key = PyLong_FromLong(opposite);
        PyObject *shared = key ? PyObject_GetItem(copy->dict, key) : NULL;
        Py_XDECREF(key);
        return shared;
    }
    /* The table's own count stands beside it. */
    return succeeded(copy->self, admit_objects(copy->self, 2 * integer_bytes(copy->count)))
               ? make_integer(copy->count)
               : NULL;
}

static bool copy_table(table_copy *copy)
{
    const size_t size = ndice_dist_size(copy->dist);
    if (!succeeded(copy->self,
                   admit_objects(copy->self, (double)size * integer_bytes(copy->count))))
        return false;
    double turn_bytes = 0;
    for (size_t row = 0; row < size; row++) {
        PyObject *count = make_count(copy, row);
        PyObject *key = count ? PyLong_FromLong(ndice_dist_outcome(copy->dist, row)) : NULL;
        const bool is_stored = key && PyDict_SetItem(copy->dict, key, count) == 0;
        Py_XDECREF(count);
        Py_XDECREF(key);
        if (!is_stored)
            return false;
        turn_bytes += integer_bytes(copy->count);
        if (turn_bytes < TURN_BYTES)
            continue;
        turn_bytes = 0;
        release_gil(copy->self);
        take_gil(copy->self);
        if (PyErr_CheckSignals() != 0)
            return false;
    }
    return true;
}

static PyObject *counts(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *owner = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", read_options, &self, read_handle, &owner))
        return NULL;
    ndice_dist *dist = NULL;
    release_gil(&self);
    const ndice_status status = ndice_dist_new(&dist, owner->expr, &self.ctx);
    PyObject *dict = finish(&self, status) ? PyDict_New() : NULL;
    table_copy copy = {.self = &self, .dist = dist, .dict = dict};
    mpz_inits(copy.count, copy.mirrored, NULL);
    if (dict && !copy_table(&copy))
        Py_CLEAR(dict);
    mpz_clears(copy.count, copy.mirrored, NULL);
    ndice_dist_free(dist);
    return dict;
}

PyMethodDef row_functions[] = {
    {"values", values, METH_VARARGS, NULL},
    {"open_rows", open_rows, METH_VARARGS, NULL},
    {"next_row", next_row, METH_O, NULL},
    {"counts", counts, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
