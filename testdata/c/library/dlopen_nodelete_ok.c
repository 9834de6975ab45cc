// RTLD_NODELETE keeps the library mapped after dlclose, so its symbols stay valid.
#include <dlfcn.h>
#include <stdio.h>

int run(void)
{
	void *lib = dlopen("libm.so.6", RTLD_NOW | RTLD_NODELETE);
	double (*root)(double);

	if (!lib)
		return 0;
	root = (double (*)(double))dlsym(lib, "cbrt");
	dlclose(lib);
	if (root)
		printf("%g\n", root(27.0));
	return 0;
}
