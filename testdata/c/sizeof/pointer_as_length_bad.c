struct request { long a, b, c; };

int is_extended(const struct request *request, unsigned long length)
{
	return length > sizeof(request); // want c-sizeof-mismatch "size of a pointer"
}
