#include <libxml/tree.h>

void empty(xmlNodePtr parent)
{
	xmlNodePtr child = parent->children;

	while (child) {
		parent->line += child->type == XML_TEXT_NODE;
		xmlUnlinkNode(child);
		xmlFreeNode(child);
		child = parent->children;
	}
}
