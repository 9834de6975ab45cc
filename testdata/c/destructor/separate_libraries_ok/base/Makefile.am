lib_LTLIBRARIES = libbase.la
