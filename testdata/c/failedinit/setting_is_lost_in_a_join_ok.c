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
#if defined(HAVE_ICONV) && defined(HAVE_LANGINFO)
	reader->converter = iconv_open("ASCII", "UTF-8");
#endif
	if (probe() < 0) {
		reader_close(reader);
		return -1;
	}
	for (int i = 0; i < 500; i++) {
		if (!reader->names[i][0])
			continue;
		for (int j = 0; reader->names[i][j]; j++)
			shown[j] = reader->names[i][j] < 32 || reader->names[i][j] > 126 ? '_' : reader->names[i][j];
	}
	if (reader->sync && probe() < 0) {
		reader_close(reader);
		return -1;
	}
	*out = reader;
	return 0;
}
