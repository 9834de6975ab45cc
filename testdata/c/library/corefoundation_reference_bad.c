#include <CoreFoundation/CoreFoundation.h>

void append_bytes(CFMutableArrayRef all, const UInt8 *bytes, CFIndex count)
{
	CFDataRef data = CFDataCreate(NULL, bytes, count);

	if (!data)
		return;
	if (count > 4096)
		CFRelease(data);
	else
		CFArrayAppendValue(all, data);
	CFRelease(data); // want c-double-release
}
