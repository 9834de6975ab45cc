all:
	cc -shared -o libcore.so core.c
