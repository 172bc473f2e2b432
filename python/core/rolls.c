/* Making rolls, and lending them to calls. */
#include "binding.h"

#include <stdlib.h>

static const char CAPSULE_NAME[] = "ndice.Roll";

int read_handle(PyObject *capsule, void *out)
{
    *(handle **)out = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    return *(handle **)out != NULL;
}

prepared *borrow_roll(handle *owner)
{
    prepared *borrowed = owner->idle ? owner->idle : calloc(1, sizeof *borrowed);
    if (!borrowed) {
        PyErr_NoMemory();
        return NULL;
    }
    owner->idle = borrowed->next;
    borrowed->owner = owner;
    return borrowed;
}

void return_roll(prepared *borrowed)
{
    borrowed->next = borrowed->owner->idle;
    borrowed->owner->idle = borrowed;
}

ndice_status prepare(prepared *borrowed, call *self)
{
    return borrowed->roll ? NDICE_OK
                          : ndice_roll_new(&borrowed->roll, borrowed->owner->expr, &self->ctx);
}

static void free_handle(PyObject *capsule)
{
    handle *owner = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    while (owner->idle) {
        prepared *idle = borrow_roll(owner);
        ndice_roll_free(idle->roll);
        free(idle);
    }
    ndice_expr_free(owner->expr);
    free(owner);
}

/* Finishes a call that has made an expression. */
static PyObject *wrap(call *self, ndice_status status, ndice_expr *expr)
{
    handle *owner = calloc(1, sizeof *owner);
    PyObject *capsule = NULL;
    if (finish(self, owner ? status : ND_OUT_OF_MEMORY(&self->ctx)) && owner) {
        owner->expr = expr;
        capsule = PyCapsule_New(owner, CAPSULE_NAME, free_handle);
    }
    if (!capsule) {
        ndice_expr_free(expr);
        free(owner);
    }
    return capsule;
}

static PyObject *parse(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    const char *text = NULL;
    if (!PyArg_ParseTuple(arguments, "O&y", read_options, &self, &text))
        return NULL;
    ndice_expr *expr = NULL;
    release_gil(&self);
    const ndice_status status = ndice_expr_parse(&expr, text, &self.ctx);
    return wrap(&self, status, expr);
}

static PyObject *combine(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    handle *left = NULL;
    handle *right = NULL;
    int symbol = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&CO&", read_options, &self, read_handle, &left, &symbol,
                          read_handle, &right))
        return NULL;
    ndice_expr *expr = NULL;
    release_gil(&self);
    const ndice_status status =
        (symbol == '+'   ? ndice_expr_add
         : symbol == '-' ? ndice_expr_subtract
         : symbol == '*' ? ndice_expr_multiply
         : symbol == '/' ? ndice_expr_floor_divide
                         : ndice_expr_modulo)(&expr, left->expr, right->expr, &self.ctx);
    return wrap(&self, status, expr);
}

/* What a builder may take. Each uses a part. */
typedef struct {
    unsigned long long wholes[3];
    handle *operand;
    const char *faces; /* an array of int64_t */
    mpq_t *ratios;
    size_t ratio_count;
} ingredients;

static ndice_status build_named(ndice_expr **out, const char *name, const ingredients *given,
                                ndice_ctx *ctx)
{
    const unsigned long long *n = given->wholes;
    if (strcmp(name, "dice") == 0)
        return ndice_expr_dice(out, n[0], n[1], ctx);
    if (strcmp(name, "die") == 0)
        return ndice_expr_die(out, (const void *)given->faces, given->ratios, given->ratio_count,
                              ctx);
    if (strcmp(name, "binom") == 0)
        return ndice_expr_binom(out, n[0], given->ratios[0], ctx);
    if (strcmp(name, "nbinom") == 0)
        return ndice_expr_nbinom(out, n[0], given->ratios[0], ctx);
    if (strcmp(name, "hypergeom") == 0)
        return ndice_expr_hypergeom(out, n[0], n[1], n[2], ctx);
    if (strcmp(name, "poisson_binom") == 0)
        return ndice_expr_poisson_binom(out, given->ratios, given->ratio_count, ctx);
    const ndice_expr *operand = given->operand ? given->operand->expr : NULL;
    return strcmp(name, "copies") == 0 ? ndice_expr_copies(out, n[0], operand, ctx)
                                       : ndice_expr_negate(out, operand, ctx);
}

/* A list may hold one long number many times, and each is copied. */
static bool read_ratios(ingredients *given, PyObject *list, call *self)
{
    const size_t count = (size_t)PyList_Size(list);
    given->ratios = calloc(count + 1, sizeof *given->ratios);
    if (!given->ratios)
        return succeeded(self, ND_OUT_OF_MEMORY(&self->ctx));
    for (size_t i = 0; i < count; i++) {
        mpq_ptr ratio = given->ratios[given->ratio_count++];
        mpq_init(ratio);
        if (!read_ratio(ratio, PyList_GetItem(list, (Py_ssize_t)i)) ||
            !succeeded(self, admit_objects(self, ratio_bytes(ratio))))
            return false;
    }
    return true;
}

static PyObject *build(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    const char *name = NULL;
    PyObject *wholes = NULL;
    PyObject *ratios = NULL;
    Py_ssize_t face_bytes = 0;
    ingredients given = {0};
    if (!PyArg_ParseTuple(arguments, "O&sOO!|y#O&", read_options, &self, &name, &wholes,
                          &PyList_Type, &ratios, &given.faces, &face_bytes, read_handle,
                          &given.operand) ||
        !PyArg_ParseTuple(wholes, "|KKK", &given.wholes[0], &given.wholes[1], &given.wholes[2]))
        return NULL;
    PyObject *capsule = NULL;
    if (read_ratios(&given, ratios, &self)) {
        ndice_expr *expr = NULL;
        release_gil(&self);
        const ndice_status status = build_named(&expr, name, &given, &self.ctx);
        capsule = wrap(&self, status, expr);
    }
    for (size_t i = 0; i < given.ratio_count; i++)
        mpq_clear(given.ratios[i]);
    free(given.ratios);
    return capsule;
}

static PyObject *text_of(PyObject *capsule, ndice_status (*format)(char **, const ndice_expr *))
{
    handle *owner = NULL;
    char *text = NULL;
    if (!read_handle(capsule, &owner))
        return NULL;
    PyObject *result =
        format(&text, owner->expr) == NDICE_OK ? PyUnicode_FromString(text) : PyErr_NoMemory();
    ndice_text_free(text);
    return result;
}

static PyObject *notation(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    return text_of(capsule, ndice_format_expr);
}

static PyObject *note(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    return text_of(capsule, ndice_format_note);
}

static PyObject *width(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    handle *owner = NULL;
    return read_handle(capsule, &owner) ? PyLong_FromSize_t(ndice_expr_width(owner->expr)) : NULL;
}

static PyObject *number(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call self;
    const char *text = NULL;
    if (!PyArg_ParseTuple(arguments, "O&y", read_options, &self, &text))
        return NULL;
    mpq_t value;
    mpq_init(value);
    release_gil(&self);
    PyObject *pair =
        finish(&self, ndice_number_parse(value, text, &self.ctx)) ? make_ratio(value) : NULL;
    mpq_clear(value);
    return pair;
}

PyMethodDef roll_functions[] = {
    {"parse", parse, METH_VARARGS, NULL},   {"combine", combine, METH_VARARGS, NULL},
    {"build", build, METH_VARARGS, NULL},   {"notation", notation, METH_O, NULL},
    {"note", note, METH_O, NULL},           {"width", width, METH_O, NULL},
    {"number", number, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL},
};
