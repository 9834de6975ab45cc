#include <stdlib.h>

struct fetch { struct fetch *next; int cached, packed; };

char *first_path(struct fetch *fetch);
int packed_path(struct fetch *fetch, char **path);
int plain_path(struct fetch *fetch, char **path);
void note_path(const char *path);

int prepare(struct fetch *fetch, struct fetch *list)
{
	for (; list; list = list->next) {
		char *path = first_path(list);
		int packed = 0;

		free(path);
#ifdef WITH_PACKING
		if (fetch->cached && list->packed)
			packed = 1;
#endif
		if (packed) {
#ifdef WITH_PACKING
			if (!packed_path(list, &path))
				return 0;
#endif
		} else if (!plain_path(list, &path)) {
			return 0;
		}
		note_path(path);
	}
	return 1;
}
