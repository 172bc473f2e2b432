/* Between Python's integers and GMP's, in linear time. */
#include "binding.h"

/* An object's header, and a slot in a dict that has just grown. */
static const double OBJECT_BYTES = 96;

static bool read_long_integer(mpz_t out, PyObject *number)
{
    PyObject *magnitude = PyNumber_Absolute(number);
    PyObject *bits = magnitude ? PyObject_CallMethod(magnitude, "bit_length", NULL) : NULL;
    const Py_ssize_t words = bits ? PyLong_AsSsize_t(bits) / 64 + 1 : 0;
    PyObject *bytes =
        bits ? PyObject_CallMethod(magnitude, "to_bytes", "ns", 8 * words, "little") : NULL;
    if (bytes)
        mpz_import(out, (size_t)words, -1, 8, -1, 0, PyBytes_AsString(bytes));
    Py_XDECREF(magnitude);
    Py_XDECREF(bits);
    Py_XDECREF(bytes);
    return bytes != NULL;
}

static bool read_integer(mpz_t out, PyObject *number)
{
    int overflow = 0;
    mpz_set_si(out, PyLong_AsLongAndOverflow(number, &overflow));
    if (overflow == 0)
        return !PyErr_Occurred();
    if (!read_long_integer(out, number))
        return false;
    if (overflow < 0)
        mpz_neg(out, out);
    return true;
}

bool read_ratio(mpq_t out, PyObject *pair)
{
    PyObject *numerator = NULL;
    PyObject *denominator = NULL;
    return PyArg_ParseTuple(pair, "OO", &numerator, &denominator) &&
           read_integer(mpq_numref(out), numerator) && read_integer(mpq_denref(out), denominator);
}

PyObject *make_integer(const mpz_t value)
{
    if (mpz_fits_slong_p(value))
        return PyLong_FromLong(mpz_get_si(value));
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, 8 * (Py_ssize_t)mpz_size(value));
    if (!bytes)
        return NULL;
    mpz_export(PyBytes_AsString(bytes), NULL, -1, 8, -1, 0, value);
    PyObject *magnitude =
        PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "Ns", bytes, "little");
    if (!magnitude || mpz_sgn(value) > 0)
        return magnitude;
    PyObject *negative = PyNumber_Negative(magnitude);
    Py_DECREF(magnitude);
    return negative;
}

PyObject *make_ratio(const mpq_t value)
{
    PyObject *numerator = make_integer(mpq_numref(value));
    return numerator ? Py_BuildValue("NN", numerator, make_integer(mpq_denref(value))) : NULL;
}

/* Python keeps 30 bits in 4 bytes. */
double integer_bytes(const mpz_t value)
{
    return OBJECT_BYTES + (double)mpz_size(value) * 64 * 4 / 30;
}

double ratio_bytes(const mpq_t value)
{
    return integer_bytes(mpq_numref(value)) + integer_bytes(mpq_denref(value));
}
