char *util_xstrdup(const char *text);
void util_xfree(void *block);
int publish(const char *name);

int announce(const char *text)
{
	char *name = util_xstrdup(text);
	int result = publish(name);

	util_xfree(name);
	return result;
}
