noinst_LTLIBRARIES = libclient.la
