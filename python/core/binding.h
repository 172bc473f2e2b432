/* ndice._core, which carries calls between Python and the library. Its arguments come checked from
 * the package, and ndice/_core.pyi lists them. Like the command, it uses only ndice.h and base. */
#ifndef NDICE_PYTHON_BINDING_H
#define NDICE_PYTHON_BINDING_H

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "base/context.h"

/* ---- call.c: one call of the library, made without the GIL ---- */

typedef struct {
    ndice_ctx ctx;
    PyObject *progress;    /* borrowed; the user's callback, or None */
    PyThreadState *thread; /* while the GIL is released */
    double next_poll;      /* in seconds */
    bool has_raised;       /* a Python exception is pending */
    double object_bytes;   /* of the Python objects that it has made */
    double unasked_bytes;  /* of those, since the system was last asked for room */
} call;

/* Finds the exception classes. */
bool import_errors(void);

/* An "O&" converter from the package's options. The call must not move afterwards. */
int read_options(PyObject *options, void *out);

void release_gil(call *self);
void take_gil(call *self);

/* With the GIL: whether all went well. If not, an exception is pending. */
bool succeeded(call *self, ndice_status status);

/* Takes the GIL, and then says the same. */
bool finish(call *self, ndice_status status);

/* Before making objects of so many bytes, which count against the memory limit. */
ndice_status admit_objects(call *self, double bytes);

/* ---- integers.c: numbers cross as bytes, and a ratio as (numerator, denominator) ---- */

bool read_ratio(mpq_t out, PyObject *pair);
PyObject *make_integer(const mpz_t value);
PyObject *make_ratio(const mpq_t value);

/* What each result takes, with its place in a container. */
double integer_bytes(const mpz_t value);
double ratio_bytes(const mpq_t value);

/* ---- rolls.c: a capsule holds an expression, and the prepared rolls that are not in use ---- */

typedef struct prepared {
    ndice_roll *roll; /* NULL until `prepare` */
    struct handle *owner;
    struct prepared *next;
} prepared;

typedef struct handle {
    ndice_expr *expr;
    prepared *idle; /* guarded by the GIL */
} handle;

/* An "O&" converter to a `handle *`. */
int read_handle(PyObject *capsule, void *out);

/* A prepared roll serves one call at a time, so calls that overlap each get their own. Nothing ever
 * waits, and so no callback, signal handler or fork can deadlock. Both need the GIL. */
prepared *borrow_roll(handle *owner);
void return_roll(prepared *borrowed);

/* Without the GIL, before the roll is used. */
ndice_status prepare(prepared *borrowed, call *self);

/* ---- The module's functions, by file ---- */

extern PyMethodDef roll_functions[];
extern PyMethodDef row_functions[];
extern PyMethodDef question_functions[];

#endif
