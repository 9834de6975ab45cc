#include <windows.h>

BOOL read_header(const char *path, char *header, DWORD size)
{
	HANDLE file = CreateFileA(path, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
	DWORD got;

	if (file == INVALID_HANDLE_VALUE)
		return FALSE;
	if (!ReadFile(file, header, size, &got, NULL)) {
		CloseHandle(file);
		return FALSE;
	}
	return CloseHandle(file);
}
