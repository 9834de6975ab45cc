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

	if (!answer)
		return -1;
	PyObject_IsTrue(answer);
	if (check_error("notify") < 0)
		return -1; // want c-leak
	Py_DECREF(answer);
	return 0;
}
