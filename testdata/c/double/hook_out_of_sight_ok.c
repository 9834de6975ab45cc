extern void (*docFree)(void *block);

int check(const char *title);

int take_title(char *title)
{
	int result = check(title);

	docFree(title);
	return result;
}
