#include <iconv.h>
#include <stdlib.h>

struct reader {
	iconv_t converter;
	int sync, turn;
	char names[500][12];
};

static void reader_close(struct reader *reader)
{
#if defined(HAVE_ICONV) && defined(HAVE_LANGINFO)
	if (reader->converter != (iconv_t)-1)
		iconv_close(reader->converter);
#endif
	free(reader);
}

static int probe(void) { return rand() ? -1 : 0; }

int reader_open(struct reader **out)
{
	struct reader *reader = calloc(1, sizeof *reader);
	char shown[12];

	if (!reader)
		return -1;
	reader->sync = rand() ? rand() == 1 : 1;
	if (rand())
		reader->turn = rand();
	if (probe() < 0) {
		reader_close(reader); // want c-close-after-failed-init
		return -1;
	}
	*out = reader;
	return 0;
}
