#include <X11/extensions/Xrender.h>

int prepare(Display *display);

void draw(Display *display, Drawable window)
{
	Picture shadow = None, mask = None;

	if (!prepare(display))
		goto done;
	shadow = XRenderCreatePicture(display, window, NULL, 0, NULL);
	mask = XRenderCreatePicture(display, window, NULL, 0, NULL);
	if (!shadow || !mask)
		goto done;
	XRenderFreePicture(display, shadow);
	XRenderFreePicture(display, mask);
	return;
done:
	if (shadow)
		XRenderFreePicture(display, shadow);
	if (mask)
		XRenderFreePicture(display, mask);
}
