#include <stddef.h>
#include <sys/mman.h>

int unmap_both(char **pages)
{
	munmap(*pages, 4096);
	return munmap(*pages + 4096, 4096); // held back by c-mapping-pieces
}

int main(void)
{
	char *pages = mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	munmap(pages, 4096);
	return munmap(pages + 4096, 4096);
}
