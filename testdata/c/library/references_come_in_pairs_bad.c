#include <Python.h>

void lend(PyObject *item)
{
	Py_DECREF(item);
	Py_DECREF(item); // want c-double-release
}
