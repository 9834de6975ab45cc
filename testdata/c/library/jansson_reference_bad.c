#include <jansson.h>

int has_port(const char *text)
{
	json_t *root = json_loads(text, 0, NULL);
	int found = json_object_get(root, "port") != NULL;

	if (!found)
		json_decref(root);
	json_decref(root); // want c-double-release
	return found;
}
