#include <unistd.h>

void digest_free(int *digest);

int hash_file(int fd, int *digest)
{
	char byte;
	int result = 0;

	if (read(fd, &byte, 1) < 0) {
		digest_free(digest);
		result = -1;
	}
	digest_free(digest); // want c-double-release
	return result;
}
