#include <Python.h>

static int check_error(const char *step)
{
	if (!PyErr_Occurred())
		return 0;
	PyErr_Print();
	return -1;
}

int notify(PyObject *hook)
{
	PyObject *answer = PyObject_CallNoArgs(hook);

	if (check_error("notify") < 0)
		return -1; // held back by c-maybe-never-made
	Py_DECREF(answer);
	return 0;
}
