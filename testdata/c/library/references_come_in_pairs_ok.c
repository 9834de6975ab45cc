#include <Python.h>

void lend(PyObject *item)
{
	Py_INCREF(item);
	Py_DECREF(item);
	Py_INCREF(item);
	Py_DECREF(item);
	Py_INCREF(item);
	Py_DECREF(item);
}
