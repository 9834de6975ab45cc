#include <jansson.h>

long port_of(const char *text)
{
	json_t *root = json_loads(text, 0, NULL);
	json_t *port = json_object_get(root, "port");

	json_incref(port);
	json_decref(root);
	return json_integer_value(port);
}
