/* A verb inside a name ends the object only if the rest of the name is the object's. */
#include <sheet.h>

int count_pages(const char *path)
{
    sheet_book *book = sheet_load(path);

    sheet_free_cells(book);
    return sheet_pages(book);
}
