/* The library frees through a settable hook that defaults to free, and frees the title once. */
#include <stdlib.h>
#include <string.h>

static void *(*doc_alloc)(size_t) = malloc;
static void (*doc_free)(void *) = free;

void doc_set_allocator(void *(*alloc_fn)(size_t), void (*free_fn)(void *))
{
    doc_alloc = alloc_fn;
    doc_free = free_fn;
}

int doc_check_title(const char *text)
{
    int rc = 0;
    char *title = doc_alloc(strlen(text) + 1);

    if (!title)
        return -1;
    strcpy(title, text);
    if (strchr(title, '\n')) {
        rc = -1;
        goto out;
    }
    rc = (int)strlen(title);
out:
    doc_free(title);
    return rc;
}

int run(void)
{
    return doc_check_title("two\nlines") == -1 ? 0 : 1;
}
