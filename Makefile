# `make` builds build/sagasim. See the README for the other targets.
BUILD ?= build
CFLAGS ?= -O2 $(if $(WINDOWS),,-g)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += $(if $(WINDOWS),,-j$(JOBS))
VERSION = $(shell sed -n 's/.*SAGASIM_VERSION "\(.*\)"/\1/p' model/version.h)

# pkg-config is asked only from within recipes, since `make deps` may have yet to install it.
PACKAGES := glib-2.0 jansson yaml-0.1 expat libdeflate
HDF5_CFLAGS ?= $(shell pkg-config --cflags hdf5)
HDF5_LIBS ?= $(shell pkg-config --libs hdf5) -lhdf5_hl
# Other people's headers are not held to our warnings.
INCLUDES = -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)) $(HDF5_CFLAGS))
LIBS = $(shell pkg-config --libs $(PACKAGES)) $(HDF5_LIBS) -lm
MPI_CFLAGS ?= $(patsubst -I%,-isystem %,$(shell pkg-config --cflags mpich))
MPI_LIBS ?= -lmpich
# Fused multiply-adds would round differently from one processor to the next.
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -fopenmp -ffp-contract=off -fno-math-errno
# GCC 12 can move a value through an MMX register and leave it in use, so that the x87 unit, which
# shares those registers, gives NaNs. MinGW's fmod and printf use that unit, as any long double does.
LANGUAGE += $(if $(WINDOWS)$(filter x86_64,$(shell uname -m)),-mno-mmx)
# Asked for POSIX, macOS hides the rest, such as anonymous memory and a terminal's width.
LANGUAGE += $(if $(filter Darwin,$(shell uname)),-D_DARWIN_C_SOURCE)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings $(if $(WERROR),-Werror)

FOLDERS := model scenes sim analysis
OTHER_SYSTEM := model/util/$(if $(WINDOWS),posix,windows)/%
CORE_SOURCES := $(filter-out $(OTHER_SYSTEM),$(sort $(shell find $(FOLDERS) -name '*.c')))
# `make MPI=1` differs in one file.
RANKS := experiments/mpi/ranks_$(if $(MPI),mpi,alone).c
PROGRAM_SOURCES := $(sort $(RANKS) $(filter-out experiments/examples/%, \
                     $(shell find experiments -name '*.c' ! -name 'ranks_*')))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
TEST_SOURCES := $(wildcard tests/*/test_*.c)
EMBEDDED := scenes/games scenes/starter scenes/worlds

CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o $(BUILD)/page_assets.o
PROGRAM_OBJECTS := $(PROGRAM_SOURCES:%.c=$(BUILD)/%.o)
# The library's calls, and what they need of experiments/. None of it prints or handles signals.
API_OBJECTS := $(filter $(BUILD)/experiments/library/%,$(PROGRAM_OBJECTS)) \
               $(patsubst %,$(BUILD)/experiments/run/%.o,checkpoint content failure precision \
                                                         recheck record relabel tracked_payouts)
SUPPORT_OBJECTS := $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)
OBJECTS := $(CORE_OBJECTS) $(PROGRAM_OBJECTS) $(SUPPORT_OBJECTS) $(TESTS:=.o)

.PHONY: all clean deps lint-deps test lint include-check format-check format demo bench
.DELETE_ON_ERROR:
all: $(BUILD)/sagasim

# Building

$(BUILD)/sagasim: $(PROGRAM_OBJECTS) $(BUILD)/core.a $(BUILD)/linked-with$(if $(MPI),,out)-mpi
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp $(filter %.o %.a,$^) $(LIBS) $(if $(MPI),$(MPI_LIBS)) -o $@

# Turning MPI on or off links again.
$(BUILD)/linked-%-mpi:
	@mkdir -p $(@D) && rm -f $(BUILD)/linked-*-mpi && touch $@

$(BUILD)/experiments/mpi/ranks_mpi.o tidy/experiments/mpi/ranks_mpi.c: INCLUDES += $(MPI_CFLAGS)

# The program, the tests and the library all link this archive, which is not installed.
$(BUILD)/core.a: $(CORE_OBJECTS)
	@rm -f $@ && $(AR) rcs $@ $^

# The library is made of the program's own objects, so no source is compiled twice. A partial link
# joins those that the API can reach into one, and every name but the API's is then made local.
# The objects that print or handle signals are not offered, so a call to one cannot slip in.
OBJCOPY ?= objcopy
$(BUILD)/libsagasim.a: $(API_OBJECTS) $(BUILD)/core.a
	@echo "link $@"
	@$(LD) -r -d --gc-sections --force-group-allocation $^ -o $(@:.a=.o) \
	    $$(grep -o 'sagasim_[a-z_]*(' experiments/sagasim.h | sed 's/\(.*\)(/-u \1/')
	@$(OBJCOPY) --wildcard --keep-global-symbol='sagasim_*' --strip-unneeded $(@:.a=.o)
	@rm -f $@ && $(AR) rcs $@ $(@:.a=.o)

# A section for each function lets that link drop the ones that fork or set signal handlers.
$(BUILD)/model/util/%.o: LANGUAGE += $(if $(WINDOWS),,-ffunction-sections)

$(BUILD)/sagasim.pc: packaging/sagasim.pc.in model/version.h
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBS@|$(strip $(LIBS) $(filter -fsanitize=%,$(CFLAGS)))|' $< > $@

# That link needs GNU ld and objcopy, which macOS lacks, so `test` and `install` do without it there.
LIBRARY := $(if $(filter Darwin,$(shell uname)),,library)
.PHONY: library
library: $(BUILD)/libsagasim.a $(BUILD)/sagasim.pc

# Packing a game's separate counters into vectors is slower than adding to each.
$(BUILD)/sim/%.o: LANGUAGE += -fno-tree-vectorize
# Vectors work out both sides of a choice.
VECTORED := sim/vm/scan sim/vm/lists sim/vm/heap model/tally/moments model/tally/histogram
$(VECTORED:%=$(BUILD)/%.o): LANGUAGE += -ftree-vectorize -fno-trapping-math
# Left to itself, GCC merges the machine's jumps to the next instruction into a few that the
# processor cannot predict.
IS_CLANG = $(findstring clang,$(shell $(CC) --version))
$(BUILD)/sim/vm/machine.o: LANGUAGE += $(if $(IS_CLANG),,-fno-gcse -fno-crossjumping)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(INCLUDES) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/embedded.c: scenes/embed.sh $(shell find $(EMBEDDED) | sed 's/ /\\ /g')
	@mkdir -p $(@D)
	@sh scenes/embed.sh $(EMBEDDED) > $@

# A page has one style and one script, each joined from its parts with the frame's first.
page_parts = $(addprefix analysis/report/browser/,frame.$1 \
    $(filter-out frame.$1,$(sort $(notdir $(wildcard analysis/report/browser/*.$1)))))

$(BUILD)/page_assets.c: analysis/report/browser $(call page_parts,css) $(call page_parts,js)
	@mkdir -p $(@D)
	@text() { echo "const char $$1[] = {"; od -An -v -to1 $$2 | sed "s/[0-7][0-7][0-7]/'\\\\&',/g"; echo '0};'; }; \
	    { text PAGE_CSS "$(call page_parts,css)"; text PAGE_JS "$(call page_parts,js)"; } > $@

$(BUILD)/embedded.o $(BUILD)/page_assets.o: %.o: %.c
	$(CC) $(LANGUAGE) -I. $(CFLAGS) -c $< -o $@

clean:
	rm -rf $(BUILD)

# Testing. `make test ONLY="sim usage"` runs the folder tests/sim and tests/cli/test_usage.c alone.

$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra -Wshadow

$(TESTS): %: %.o $(SUPPORT_OBJECTS) $(BUILD)/core.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -lcmocka -o $@

$(BUILD)/tests/cli/test_ways: $(API_OBJECTS) $(patsubst %,$(BUILD)/experiments/%.o,run/content_console reach/route_write)

$(BUILD)/tests/analysis/test_reasons: $(filter-out $(BUILD)/experiments/cli/%,$(PROGRAM_OBJECTS))
$(BUILD)/tests/analysis/test_forged: $(BUILD)/experiments/cli/hdf_guard.o
$(BUILD)/tests/cli/test_neighbours: $(patsubst %,$(BUILD)/experiments/%.o,run/interrupt mpi/ranks_alone)
$(BUILD)/tests/cli/test_shipping: | $(LIBRARY)
$(BUILD)/tests/project/test_library: $(API_OBJECTS)

tests_named = $(or $(filter %/test_$1 $(BUILD)/tests/$1/%,$(TESTS)),$(error no test is named $1))
# `bench` and `fuzz` take ONLY too, and make expands this rule's prerequisites whatever the goal.
CHOSEN_TESTS = $(if $(and $(ONLY),$(filter test,$(MAKECMDGOALS))),$(foreach name,$(ONLY),$(call tests_named,$(name))),$(TESTS))
test: $(BUILD)/sagasim $(CHOSEN_TESTS)
	@SAGASIM=$(abspath $<) CC='$(CC)' $(if $(MPI),MPIEXEC=mpiexec.mpich) sh tests/support/run.sh $(JOBS) $(CHOSEN_TESTS)

# Fuzzing, which needs clang and its libFuzzer. `make fuzz ONLY=ink FUZZ_SECONDS=600` tries one reader.

FUZZ_SECONDS ?= 180
FUZZ_CFLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer \
               -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))

# The tests link only the targets, but compile the rest so that it stays whole.
$(BUILD)/tests/project/test_fuzz: $(addprefix $(BUILD)/tests/fuzz/,targets.o seeds.o javascript.o) | $(FUZZ_OBJECTS)

$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(BUILD)/core.a \
                 $(patsubst %,$(BUILD)/tests/support/%.o,agreement notes scratch soundness)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -fopenmp $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -o $@ \
	    -Wl,--wrap=g_aligned_alloc,--wrap=g_aligned_free,--wrap=__sanitizer_cov_trace_const_cmp8

.PHONY: fuzz
fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(BUILD)/fuzz/fuzzer
	@sh tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(ONLY)

$(FUZZ_OBJECTS): | $(filter deps,$(MAKECMDGOALS))
-include $(FUZZ_OBJECTS:.o=.d)

# Style. `make lint FILES="sim/vm/deck.c sim/vm/deck.h"` looks at those files alone.

FILES ?= $(sort $(shell find $(FOLDERS) experiments tests -name '*.[ch]'))
TIDY := $(addprefix tidy/,$(filter-out $(OTHER_SYSTEM) tests/windows/%,$(filter %.c,$(FILES))))
.PHONY: $(TIDY)

lint: include-check format-check $(TIDY)

tidy/experiments/examples/scene_odds.c: INCLUDES += -Iexperiments

include-check:
	@sh .ci/includes

format-check:
	@clang-format --dry-run -Werror $(FILES)

$(TIDY): tidy/%:
	@echo "clang-tidy $*"
	@clang-tidy --quiet $* -- $(LANGUAGE) $(INCLUDES) -fno-caret-diagnostics

format:
	@clang-format -i $(FILES)

# Trying it out

demo: $(BUILD)/sagasim
	@mkdir -p $(BUILD)/demo
	$< run scenes/games/ashvale -o $(BUILD)/demo/ashvale.h5
	$< report $(BUILD)/demo/ashvale.h5 -o $(BUILD)/demo/ashvale.html

bench: $(BUILD)/sagasim
	python3 experiments/bench/bench.py $< $(ONLY)

include packaging/install.mk
include packaging/windows/$(if $(WINDOWS),target,windows).mk

# Debian's packages. COMMAND:PACKAGE is wanted only where nothing else supplies the command.
# Chromium is large, and only the tests use it: it comes with `make deps test`.

deps:
	@sh .ci/install cc:gcc libc6-dev pkg-config:pkg-config libglib2.0-dev libjansson-dev \
	    libyaml-dev libexpat1-dev libhdf5-dev libdeflate-dev libcmocka-dev gnuplot:gnuplot-nox \
	    fonts-dejavu-core dot:graphviz $(if $(MPI),mpich libmpich-dev) \
	    $(if $(filter test,$(MAKECMDGOALS)),chromium:chromium git:git) \
	    $(if $(filter deb,$(MAKECMDGOALS)),dpkg-dev) \
	    $(if $(filter windows%,$(MAKECMDGOALS)),$(WINDOWS_PACKAGES))

lint-deps: | $(filter deps,$(MAKECMDGOALS))
	@sh .ci/install clang-format:clang-format clang-tidy:clang-tidy libomp-dev libmpich-dev

# Goals run side by side, so whatever needs the packages has to wait for them.
$(OBJECTS) $(TIDY) format-check format: | $(filter deps lint-deps,$(MAKECMDGOALS))
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

-include $(OBJECTS:.o=.d)
