#include <stdlib.h>
#include <unistd.h>

typedef struct { char **names; int fd; } DIR;

int closedir(DIR *dir)
{
	free(dir->names);
	free(dir);
	return 0;
}

DIR *list_start(void)
{
	DIR *dir = calloc(1, sizeof *dir);

	if (!dir)
		return NULL;
	dir->names = calloc(4, sizeof *dir->names);
	if (!dir->names) {
		close(dir->fd); // want c-close-after-failed-init
		closedir(dir);
		return NULL;
	}
	return dir;
}
