# Cross-compiles the libraries of sagasim.exe. It is run in a scratch folder, in which src/PACKAGE
# is each unpacked source, and fills $(OUT)/include and $(OUT)/lib. A library's archive is put there
# last, and by renaming, so a build that was interrupted goes on from where it stopped.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
TARGET := x86_64-w64-mingw32
CC := $(TARGET)-gcc-posix
AR := $(TARGET)-ar
# With this definition, printf and strtod are MinGW's, which round correctly, and not Windows' own.
COMMON := -pipe -w -D__USE_MINGW_ANSI_STDIO=1
INCLUDE := $(OUT)/include
LIB := $(OUT)/lib

.PHONY: all
.DELETE_ON_ERROR:
all: $(patsubst %,$(LIB)/lib%.a,hdf5 glib-2.0 pcre2-8 jansson yaml expat deflate)

$(INCLUDE) $(LIB):
	mkdir -p $@

publish = cp $1 $@.part && mv $@.part $@
# $(call compile,FLAGS AND SOURCES) makes the target from a library that is too small to configure.
compile = rm -rf $(@F).d && mkdir $(@F).d && cd $(@F).d && \
    $(CC) $(COMMON) -O2 -I$(INCLUDE) -c $1 && $(AR) rcs all.a *.o && $(call publish,all.a)
SRC := $(CURDIR)/src
comma := ,

$(LIB)/libintl.a: | $(INCLUDE) $(LIB)
	cp $(HERE)libintl.h $(INCLUDE)
	$(call compile,$(HERE)libintl.c)

$(INCLUDE)/pcre2.h: | $(INCLUDE)
	$(call publish,src/pcre2/src/pcre2.h.generic)

# The sources are those that PCRE2's own Makefile.am lists. Its JIT compiler is left out.
$(LIB)/libpcre2-8.a: $(INCLUDE)/pcre2.h | $(LIB)
	cd src/pcre2/src && cp config.h.generic config.h && cp pcre2_chartables.c.dist pcre2_chartables.c
	$(call compile,-O1 -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC \
	    -DSUPPORT_UNICODE $(SRC)/pcre2/src/pcre2_chartables.c \
	    $$(sed -n '/^COMMON_SOURCES/,/^$$/s|.*\(src/[a-z0-9_]*\.c\).*|$(SRC)/pcre2/\1|p' $(SRC)/pcre2/Makefile.am))

# Only the glib folder is built, so Meson is kept from the others and from what they need.
$(LIB)/libglib-2.0.a: $(LIB)/libintl.a $(INCLUDE)/pcre2.h
	sed -i -E -e "/^subdir\('(gobject|gthread|gmodule|gio|fuzzing|tools|docs\/reference)'\)/d" \
	    -e "/^(libffi_dep|libz_dep|gvdb_dep) = |^subproject\('gvdb'\)/d" src/glib2.0/meson.build
	rm -rf glib && mkdir glib
	printf 'Name: PCRE2\nDescription: PCRE2\nVersion: 10.42\nCflags: -DPCRE2_STATIC\n' > glib/libpcre2-8.pc
	PKG_CONFIG_LIBDIR=$(CURDIR)/glib meson setup glib src/glib2.0 --cross-file $(HERE)cross.ini \
	    --wrap-mode=nodownload --default-library=static --buildtype=plain -Dtests=false \
	    -Dnls=disabled -Dglib_debug=disabled -Dc_args='$(COMMON) -O2 -I$(INCLUDE)' -Dc_link_args=-L$(LIB)
	mkdir -p $(INCLUDE)/glib/deprecated
	cp src/glib2.0/glib/glib.h glib/glib/glibconfig.h $(INCLUDE)
	cp src/glib2.0/glib/*.h $(INCLUDE)/glib
	cp src/glib2.0/glib/deprecated/*.h $(INCLUDE)/glib/deprecated
	ninja -C glib -j$(JOBS) glib/libglib-2.0.a
	$(call publish,glib/glib/libglib-2.0.a)

# HDF5 learns the layout of numbers by running programs of its own, which is what Wine is for.
export WINEPREFIX := $(CURDIR)/wine
export WINEDEBUG := -all
export WINEDLLOVERRIDES := mscoree,mshtml=
HDF5_FLAGS := -O1 -DNDEBUG -D_FILE_OFFSET_BITS=64

# Each of its 300 files reads windows.h, so precompiling that, under HDF5's own definitions, halves
# the time. Debian's patches add sys/wait.h, which Windows lacks.
hdf5/configured:
	sed -i '/<sys\/wait.h>/d' src/hdf5/src/H5private.h
	rm -rf hdf5 $(CURDIR)/wine && mkdir hdf5
	printf '#define %s\n' WIN32_LEAN_AND_MEAN NOGDI > hdf5/system.h
	printf '#include <%s.h>\n' inttypes math stdio stdlib string unistd windows winsock2 >> hdf5/system.h
	$(CC) $(COMMON) $(HDF5_FLAGS) -std=gnu99 -D_GNU_SOURCE -D_POSIX_C_SOURCE=200809L \
	    -D_CRT_SECURE_NO_WARNINGS hdf5/system.h -o hdf5/system.h.gch
	cd hdf5 && cmake ../src/hdf5 -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$(CC) \
	    -DCMAKE_RC_COMPILER=$(TARGET)-windres -DCMAKE_CROSSCOMPILING_EMULATOR=wine \
	    -DCMAKE_FIND_ROOT_PATH=/usr/$(TARGET) -DCMAKE_C_FLAGS='$(COMMON)' -DCMAKE_BUILD_TYPE=Release \
	    -DCMAKE_C_FLAGS_RELEASE='$(HDF5_FLAGS) -include $(CURDIR)/hdf5/system.h' \
	    -DHDF5_ENABLE_Z_LIB_SUPPORT=ON -DHDF5_DISABLE_COMPILER_WARNINGS=ON \
	    $(patsubst %,-D%=OFF,BUILD_SHARED_LIBS BUILD_TESTING HDF5_BUILD_TOOLS HDF5_BUILD_UTILS \
	        HDF5_BUILD_EXAMPLES HDF5_BUILD_CPP_LIB HDF5_ENABLE_SZIP_SUPPORT)
	touch $@

$(LIB)/libhdf5.a: hdf5/configured | $(INCLUDE) $(LIB)
	cp src/hdf5/src/hdf5.h src/hdf5/src/H5*.h src/hdf5/hl/src/*.h $$(find hdf5 -name H5pubconf.h) $(INCLUDE)
	ninja -C hdf5 -j$(JOBS) hdf5-static hdf5_hl-static
	cp hdf5/bin/libhdf5_hl.a $(LIB)
	$(call publish,hdf5/bin/libhdf5.a)

# Left alone, jansson prints with Windows' own _snprintf, which rounds ties up and not to even.
$(LIB)/libjansson.a: | $(INCLUDE) $(LIB)
	sed -i -E '/^#define v?snprintf +_v?snprintf$$/d' src/jansson/src/jansson_private.h
	cp src/jansson/src/jansson.h $(INCLUDE)
	sed -e 's/@json_inline@/inline/' -e 's/@json_have_[a-z_]*@/1/' \
	    src/jansson/src/jansson_config.h.in > $(INCLUDE)/jansson_config.h
	printf '#define %s 1\n' HAVE_STDINT_H HAVE_UNISTD_H HAVE_ATOMIC_BUILTINS USE_WINDOWS_CRYPTOAPI \
	    > src/jansson/src/jansson_private_config.h
	echo '#define INITIAL_HASHTABLE_ORDER 3' >> src/jansson/src/jansson_private_config.h
	$(call compile,-DHAVE_CONFIG_H -I$(SRC)/jansson/src $(SRC)/jansson/src/*.c)

$(LIB)/libyaml.a: | $(INCLUDE) $(LIB)
	cp src/libyaml/include/yaml.h $(INCLUDE)
	$(call compile,-DYAML_DECLARE_STATIC -DYAML_VERSION_STRING='""' \
	    $(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH) $(SRC)/libyaml/src/*.c)

# These are the settings of Debian's own build, so both systems read the same documents.
$(LIB)/libexpat.a: | $(INCLUDE) $(LIB)
	cp src/expat/expat/lib/expat.h src/expat/expat/lib/expat_external.h $(INCLUDE)
	printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' 'XML_DTD 1' 'XML_GE 1' 'XML_NS 1' \
	    > $(INCLUDE)/expat_config.h
	$(call compile,-DXML_STATIC $(patsubst %,$(SRC)/expat/expat/lib/xml%.c,parse role tok))

$(LIB)/libdeflate.a: | $(INCLUDE) $(LIB)
	cp src/libdeflate/libdeflate.h $(INCLUDE)
	$(call compile,-Wa$(comma)-muse-unaligned-vector-move -I$(SRC)/libdeflate \
	    $(SRC)/libdeflate/lib/*.c $(SRC)/libdeflate/lib/x86/*.c)
