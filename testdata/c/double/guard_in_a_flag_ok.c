#include <stdlib.h>

struct page {
	char *text;
	int owns;
};

void note(void);

static void page_reset(struct page *page)
{
	int owned = page->owns ? 1 : 0;

	if (owned)
		free(page->text);
	note();
}

void page_drop_text(struct page *page)
{
	free(page->text);
	page->owns = 0;
	page_reset(page);
}
