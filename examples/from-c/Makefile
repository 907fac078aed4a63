smooth: main.c filter.h libfilter.a
	$(CC) -Wall -O2 main.c libfilter.a -lm -o $@

filter.h: filter.rs
	lathe build $< --emit header -o $@

libfilter.a: filter.rs
	lathe build $< --emit staticlib -o $@ --dep-info filter.d

-include filter.d
