#include <paint.h>

int is_wanted(const char *name);

paint_canvas *canvas_for(const char *name, int width)
{
	paint_canvas *canvas = paint_canvas_create(width);

	if (!canvas)
		return NULL;
	if (paint_canvas_status(canvas) != PAINT_OK)
		return NULL; // held back by c-maybe-never-made
	paint_canvas_fill(canvas, 0);
	return canvas;
}

void paint_once(int width)
{
	paint_canvas *canvas = paint_canvas_create(width);

	paint_canvas_fill(canvas, 1);
	paint_canvas_destroy(canvas);
}
