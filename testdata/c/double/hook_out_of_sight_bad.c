extern void (*docFree)(void *block);

int check(const char *title);

int take_title(char *title)
{
	int result = check(title);

	if (result < 0)
		docFree(title);
	docFree(title); // want c-double-release
	return result;
}
