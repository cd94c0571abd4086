# `make` builds build/sagasim. See the README for the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g

PACKAGES := glib-2.0 jansson yaml-0.1
HDF5_CFLAGS ?= $(shell pkg-config --cflags hdf5)
HDF5_LIBS ?= $(shell pkg-config --libs hdf5) -lhdf5_hl
# Other people's headers are not held to our warnings.
INCLUDES = -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)) $(HDF5_CFLAGS))
LIBS = $(shell pkg-config --libs $(PACKAGES)) $(HDF5_LIBS) -lm
# Fused multiply-adds would round differently from one processor to the next.
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -fopenmp -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings

FOLDERS := model scenes sim analysis
LIBRARY_SOURCES := $(sort $(shell find $(FOLDERS) -name '*.c'))
PROGRAM_SOURCES := $(sort $(shell find experiments -name '*.c' -not -path 'experiments/bench/*'))
EMBEDDED := $(sort $(shell find scenes/worlds scenes/starter -type f))
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
PROGRAM_OBJECTS := $(PROGRAM_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all clean
.DELETE_ON_ERROR:
all: $(BUILD)/sagasim

$(BUILD)/sagasim: $(PROGRAM_OBJECTS) $(BUILD)/libsagasim.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp $^ $(LIBS) -o $@

$(BUILD)/libsagasim.a: $(LIBRARY_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(INCLUDES) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/embedded.c: scenes/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	sh scenes/embed.sh $(EMBEDDED) > $@

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(CC) $(LANGUAGE) -I. $(CFLAGS) -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(LIBRARY_OBJECTS:.o=.d) $(PROGRAM_OBJECTS:.o=.d)
