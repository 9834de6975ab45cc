#include <Python.h>

PyObject *list_of_one(PyObject *item)
{
	PyObject *list = PyList_New(0);

	if (!list)
		goto fail;
	if (PyList_Append(list, item) < 0) {
		Py_CLEAR(list);
		goto fail;
	}
	return list;
fail:
	Py_XDECREF(list);
	return NULL;
}
