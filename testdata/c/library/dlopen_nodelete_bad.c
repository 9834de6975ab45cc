// Without RTLD_NODELETE the library may be unmapped by dlclose, and its function is called afterwards.
#include <dlfcn.h>
#include <stdio.h>

int run(void)
{
	void *lib = dlopen("libresolv.so.2", RTLD_NOW | RTLD_LOCAL);
	unsigned (*get16)(const unsigned char *);

	if (!lib)
		return 0;
	get16 = (unsigned (*)(const unsigned char *))dlsym(lib, "ns_get16");
	dlclose(lib);
	if (get16)
		printf("%u\n", get16((const unsigned char *)"ab")); // want c-release-order
	return 0;
}
