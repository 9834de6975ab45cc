#include <libxml/tree.h>

xmlNode *take_root(xmlDocPtr doc)
{
	xmlNode *root = xmlDocGetRootElement(doc);

	xmlFreeDoc(doc);
	return root; // want c-use-after-release
}
