#include <libxml/parser.h>

static int parse(const char *text, int size, xmlNodePtr *root)
{
	xmlDocPtr doc = xmlReadMemory(text, size, NULL, NULL, 0);

	if (!doc)
		return 400;
	*root = xmlDocGetRootElement(doc);
	if (!*root || size > 100) {
		xmlFreeDoc(doc);
		return 400;
	}
	return 0;
}

int answer(const char *text, int size)
{
	xmlNodePtr root = NULL;
	int status = parse(text, size, &root);

	if (status)
		goto out;
	status = root->type;
out:
	if (root)
		xmlFreeDoc(root->doc); // want c-close-after-failed-init
	return status;
}
