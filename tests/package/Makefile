# Outside programs that find an installed tree through pkg-config. SOURCE is our source tree.
VPATH = $(SOURCE)/examples

c_shared: host_loop.c
	$(CC) -o $@ $< $$(pkg-config --cflags --libs dgmaxwell) -lm

c_static: host_loop.c
	$(CC) -o $@ $< $$(pkg-config --cflags --libs --static dgmaxwell)

fortran_compiled: cavity.f90
	$(FC) -o $@ $< $$(pkg-config --cflags --libs dgmaxwell-fortran)

fortran_from_source: cavity.f90
	$(FC) -c $$(pkg-config --variable=fortran_source dgmaxwell)
	$(FC) -o $@ $< dgmaxwell.o $$(pkg-config --libs dgmaxwell)
