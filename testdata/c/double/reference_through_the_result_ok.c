#include <jansson.h>

void share_briefly(void)
{
	json_t *doc = json_object();

	doc = json_incref(doc);
	json_decref(doc);
	json_decref(doc);
}
