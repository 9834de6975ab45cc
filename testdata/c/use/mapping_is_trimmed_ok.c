#include <sys/mman.h>

struct region {
	char *start;
};

int skip_guard_page(char *start)
{
	munmap(start, 4096);
	return start[4096]; // held back by c-trimmed-mapping
}
