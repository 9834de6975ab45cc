#include <sys/mman.h>

int check(long size)
{
	void *area = mmap(0, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return 1;
	munmap(area, size);
	munmap(area, size); // want c-double-release
	return 0;
}
