#include <cjson/cJSON.h>

cJSON *port_of(const char *text, int *number)
{
	cJSON *tree = cJSON_Parse(text);
	cJSON *port = cJSON_GetObjectItem(tree, "port");

	cJSON_Delete(tree);
	if (port)
		*number = port->valueint; // want c-release-order
	return port;
}
