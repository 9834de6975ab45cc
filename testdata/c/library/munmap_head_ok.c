// Only the first page is unmapped; the other three stay valid until they are unmapped in turn.
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

int run(void)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *area = mmap(NULL, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return 0;
	munmap(area, page);
	area[page] = 1;
	munmap(area + page, 3 * page);
	return 0;
}
