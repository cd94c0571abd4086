# What differs when make is run with WINDOWS=1, as the goals of windows.mk run it.
TARGET := x86_64-w64-mingw32
AR := $(TARGET)-ar
LIBRARIES := $(BUILD)/libraries
INCLUDES = -I. -isystem $(LIBRARIES)/include
LANGUAGE += -D_FILE_OFFSET_BITS=64 -DYAML_DECLARE_STATIC -DXML_STATIC
# Windows aligns the stack to 16 bytes only, yet GCC spills AVX registers as if it were to 32.
LANGUAGE += -Wa,-muse-unaligned-vector-move
# MinGW's isnan and isfinite draw this warning at every use. The other systems' builds keep it.
WARNINGS += -Wno-float-conversion
LIBS = -L$(LIBRARIES)/lib -lglib-2.0 -lpcre2-8 -lintl -ljansson -lyaml -lexpat -ldeflate \
       -lhdf5_hl -lhdf5 -lz -lws2_32 -lwinmm -lole32 -luuid -lshlwapi -lshell32 -lpsapi
# Every thread reserves this stack: twice what Linux gives, since frames are larger here.
STACK_BYTES := 16777216

$(BUILD)/sagasim.exe $(BUILD)/relinked/sagasim.exe: $(PROGRAM_OBJECTS) $(BUILD)/resources.o $(BUILD)/core.a
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -static -Wl,--stack,$(STACK_BYTES) \
	    $(patsubst %/libglib-2.0.a,-L%,$^) $(LIBS) -o $@

$(BUILD)/relinked/sagasim.exe: $(BUILD)/relinked/lib/libglib-2.0.a

$(BUILD)/resources.o: $(addprefix packaging/windows/sagasim.,rc manifest) model/version.h
	@$(TARGET)-windres --preprocessor=$(TARGET)-gcc-posix --preprocessor-arg=-E --preprocessor-arg=-xc \
	    --preprocessor-arg=-DRC_INVOKED -I. -DVERSION_NUMBERS=$$(echo $(VERSION) | tr . ,),0 $< $@

$(PROGRAM_OBJECTS) $(CORE_OBJECTS): $(LIBRARIES)/built
