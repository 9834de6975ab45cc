AC_INIT([store], [1])
