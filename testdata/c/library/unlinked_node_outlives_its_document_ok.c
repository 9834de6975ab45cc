#include <libxml/tree.h>

xmlNode *take_root(xmlDocPtr doc)
{
	xmlNode *root = xmlDocGetRootElement(doc);

	xmlUnlinkNode(root);
	xmlFreeDoc(doc);
	return root;
}
