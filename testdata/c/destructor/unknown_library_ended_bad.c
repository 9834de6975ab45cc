/* A window of a library with no body is destroyed after the library was ended. */
#include <gui.h>

static gui_window *window;

void view_init(void) { window = gui_window_create(); }

static void view_fini(void) { gui_window_destroy(window); }

void app_shutdown(void)
{
    gui_terminate();
    view_fini(); // want c-destructor-order
}
