#include <jansson.h>

int has_port(const char *text)
{
	json_t *root = json_loads(text, 0, NULL);
	int found = json_object_get(root, "port") != NULL;

	json_decref(root);
	return found;
}
