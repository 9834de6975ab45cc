#include <png.h>
#include <stdlib.h>

void check_row(png_structp png, char *row, size_t got)
{
	if (got == 0) {
		free(row);
		png_warning(png, "the row is short");
	}
	free(row); // want c-double-release
}
