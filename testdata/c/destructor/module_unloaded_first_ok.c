/* A function of a loaded module is called, two calls down, after the module was unloaded. */
#include <dlfcn.h>

static void *module;
static void (*farewell)(void);

void module_init(void)
{
    module = dlopen("greeter.so", RTLD_NOW);
    farewell = dlsym(module, "farewell");
}

static void module_fini(void) { dlclose(module); }
static void say_farewell(void) { farewell(); }
static void session_fini(void) { say_farewell(); }

void app_shutdown(void)
{
    session_fini();
    module_fini();
}
