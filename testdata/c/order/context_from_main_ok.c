/* The program has one context, so the pointer that a part keeps leads back to it. */
#include <stdlib.h>

struct log { int lines; };
struct input { struct app *app; };
struct app { struct log *log; struct input *input; };

static void log_uninit(struct app *app)
{
    free(app->log);
    app->log = 0;
}

static void input_uninit(struct input *input)
{
    input->app->log->lines++;
    free(input);
}

static void app_destroy(struct app *app)
{
    input_uninit(app->input);
    log_uninit(app);
}

int main(void)
{
    struct app app = { calloc(1, sizeof(struct log)), malloc(sizeof(struct input)) };

    if (!app.log || !app.input)
        abort();
    app.input->app = &app;
    app_destroy(&app);
    return 0;
}
