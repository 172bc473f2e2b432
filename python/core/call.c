/* Options, interruption and errors. */
#include "binding.h"

#include <time.h>

#include "base/budget.h"

/* Taking the GIL from a busy thread costs 5 ms, so it is not taken at every callback. */
static const double POLL_SECONDS = 0.04;

static const double ASK_EVERY_BYTES = 4 << 20;

static PyObject *base_error;
static PyObject *input_error;
static PyObject *limit_error;

bool import_errors(void)
{
    PyObject *errors = PyImport_ImportModule("ndice._errors");
    base_error = errors ? PyObject_GetAttrString(errors, "Error") : NULL;
    input_error = base_error ? PyObject_GetAttrString(errors, "InputError") : NULL;
    limit_error = input_error ? PyObject_GetAttrString(errors, "LimitError") : NULL;
    Py_XDECREF(errors);
    return limit_error != NULL;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Runs Python's signal handlers and the user's callback. Either stops the job by raising. */
static bool poll_python(double done, void *data)
{
    call *self = data;
    if (self->has_raised || seconds_now() < self->next_poll)
        return !self->has_raised;
    take_gil(self);
    self->has_raised = PyErr_CheckSignals() != 0;
    if (!self->has_raised && self->progress != Py_None) {
        PyObject *ignored = PyObject_CallFunction(self->progress, "d", done);
        self->has_raised = !ignored;
        Py_XDECREF(ignored);
    }
    release_gil(self);
    self->next_poll = seconds_now() + POLL_SECONDS;
    return !self->has_raised;
}

int read_options(PyObject *options, void *out)
{
    call *self = out;
    *self = (call){.ctx = *nd_settings(NULL)};
    self->ctx.heeds_system = true;
    unsigned threads = 0;
    unsigned long long max_memory = 0;
    unsigned long long max_work = 0;
    if (!PyArg_ParseTuple(options, "IKKO", &threads, &max_memory, &max_work, &self->progress))
        return 0;
    ndice_ctx_set_max_memory(&self->ctx, max_memory);
    ndice_ctx_set_max_work(&self->ctx, max_work);
    ndice_ctx_set_progress(&self->ctx, poll_python, self);
    return succeeded(self, ndice_ctx_set_threads(&self->ctx, threads));
}

void release_gil(call *self)
{
    self->thread = PyEval_SaveThread();
}

void take_gil(call *self)
{
    PyEval_RestoreThread(self->thread);
}

/* The library names the command's options only in a clause that Python's users do not need. */
static void raise_without_flags(PyObject *kind, const char *message)
{
    const char *clause = strstr(message, ", as with --");
    if (!clause) {
        PyErr_Format(kind, "%s", message);
        return;
    }
    char before[sizeof(ndice_ctx){0}.error] = "";
    memcpy(before, message, (size_t)(clause - message));
    PyErr_Format(kind, "%s%s", before, clause + 1 + strcspn(clause + 1, ","));
}

bool succeeded(call *self, ndice_status status)
{
    if (self->has_raised || status == NDICE_OK)
        return !self->has_raised;
    PyObject *kind = input_error;
    if (status == NDICE_ERROR_LIMIT || status == NDICE_ERROR_MEMORY)
        kind = limit_error;
    else if (status == NDICE_ERROR_CANCELLED || status == NDICE_ERROR_CHECK)
        kind = base_error;
    const char *message = ndice_ctx_error(&self->ctx);
    raise_without_flags(kind, *message ? message : ndice_status_text(status));
    return false;
}

bool finish(call *self, ndice_status status)
{
    take_gil(self);
    return succeeded(self, status);
}

/* GMP aborts where Python would raise, so Python's objects must leave it some room. */
ndice_status admit_objects(call *self, double bytes)
{
    self->object_bytes += bytes;
    self->unasked_bytes += bytes;
    ND_TRY(nd_admit((nd_cost){0, self->object_bytes}, &self->ctx));
    if (self->unasked_bytes < ASK_EVERY_BYTES)
        return NDICE_OK;
    self->unasked_bytes = 0;
    return nd_admit_allocation(2 * (bytes + ASK_EVERY_BYTES), &self->ctx);
}
