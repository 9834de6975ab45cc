#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int first_byte(const char *path)
{
	int byte, fd = open(path, O_RDONLY);
	FILE *file;

	if (fd < 0)
		return -1;
	file = fdopen(fd, "r");
	if (!file) {
		close(fd);
		return -1;
	}
	byte = fgetc(file);
	fclose(file);
	close(fd); // want c-double-release "closed twice"
	return byte;
}
