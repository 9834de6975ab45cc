#include <sys/mman.h>

struct region {
	char *start;
};

int skip_guard_page(struct region *region)
{
	char *start = region->start;

	munmap(start, 8192);
	return start[4096]; // want c-use-after-release
}
