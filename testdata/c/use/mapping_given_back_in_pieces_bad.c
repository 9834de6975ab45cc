#include <stddef.h>
#include <sys/mman.h>

struct reader {
	char *position;
};

static int drain(struct reader *reader, size_t pages)
{
	int last = 0;

	for (size_t i = 0; i < pages; i++) {
		char *page = reader->position;

		reader->position += 4096;
		munmap(page, 4096);
		last = page[0]; // want c-use-after-release
	}
	return last;
}

int main(void)
{
	struct reader reader = { mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) };

	return drain(&reader, 2);
}
