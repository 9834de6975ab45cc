// A function that is only named as a release is none if the project goes on after it as a matter of course.
#include <canvas.h>

int draw_frame(int filled)
{
	canvas_path_t *path = canvas_path_new();

	canvas_path_done(path);
	if (filled)
		return canvas_path_fill(path); // held back by c-guessed-release
	return 0;
}

int draw_shadow(int blurred)
{
	canvas_path_t *path = canvas_path_new();

	canvas_path_done(path);
	if (blurred)
		return canvas_path_blur(path);
	return 0;
}
