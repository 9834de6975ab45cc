struct addrinfo { int ai_family; };

void freeaddrinfo(struct addrinfo *list)
{
	resolver_recycle(list);
}

int family_of(struct addrinfo *list)
{
	freeaddrinfo(list);
	return list->ai_family; // want c-use-after-release "`list`"
}
