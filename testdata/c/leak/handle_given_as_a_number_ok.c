#include <Python.h>
#include <stdlib.h>

PyObject *session_open(void)
{
	char *session = calloc(1, 32);

	if (!session)
		return NULL;
	return PyLong_FromLong((size_t)session);
}
