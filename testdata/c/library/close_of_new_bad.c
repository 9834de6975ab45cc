// What is made by a "new" is ended by a "free". Its "close" only ends some part of the work.
#include <bundle.h>

int unpack(const char *path)
{
	struct bundle *bundle = bundle_read_new();

	bundle_read_file(bundle, path);
	if (bundle_read_free(bundle) != 0)
		return -1;
	return bundle_count(bundle); // want c-use-after-release
}
