CFLAGS = -g
LDLIBS = -lgc

check: table_test
	./table_test

# `gclens run -- make check` does the same from outside.
check-gc: table_test
	gclens run -- ./table_test

.PHONY: check check-gc
