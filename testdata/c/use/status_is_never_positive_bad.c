#include <stdlib.h>

struct file { int size; };

int select_file(const char *path);

int size_of(struct file *file, const char *path)
{
	int rv = select_file(path);

	if (rv != 0) {
		free(file);
	}
	return file->size; // want c-use-after-release
}
