#include <Python.h>

PyObject *list_of_one(PyObject *item)
{
	PyObject *list = PyList_New(0);

	if (!list)
		goto fail;
	if (PyList_Append(list, item) < 0) {
		Py_DECREF(list);
		goto fail;
	}
	return list;
fail:
	Py_XDECREF(list); // want c-double-release
	return NULL;
}
