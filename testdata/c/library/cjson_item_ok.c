#include <cjson/cJSON.h>

cJSON *port_of(const char *text, int *number)
{
	cJSON *tree = cJSON_Parse(text);
	cJSON *port = cJSON_DetachItemFromObject(tree, "port");

	cJSON_Delete(tree);
	if (port)
		*number = port->valueint;
	return port;
}
