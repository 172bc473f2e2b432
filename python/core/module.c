#include "binding.h"

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ndice._core", .m_size = -1};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = import_errors() ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddFunctions(module, roll_functions) != 0 ||
                   PyModule_AddFunctions(module, row_functions) != 0 ||
                   PyModule_AddFunctions(module, question_functions) != 0 ||
                   PyModule_AddStringConstant(module, "version", ndice_version()) != 0))
        Py_CLEAR(module);
    return module;
}
