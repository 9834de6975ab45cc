lib_LTLIBRARIES = libclient.la
