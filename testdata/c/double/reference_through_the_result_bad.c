#include <jansson.h>

void share_briefly(void)
{
	json_t *doc = json_object();

	json_decref(doc);
	json_decref(doc); // want c-double-release
}
