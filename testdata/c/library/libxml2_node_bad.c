#include <libxml/parser.h>

int root_type(const char *path)
{
	xmlDocPtr doc = xmlReadFile(path, NULL, 0);
	xmlNodePtr root = xmlDocGetRootElement(doc);
	int type = 0;

	xmlFreeDoc(doc);
	if (root)
		type = root->type; // want c-release-order
	return type;
}
