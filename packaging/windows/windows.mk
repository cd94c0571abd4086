# Building for Windows, on Debian (docs/internals/windows.md). These goals get the libraries, and
# then run make again with WINDOWS=1, which brings in target.mk.
WINDOWS_CC ?= x86_64-w64-mingw32-gcc-posix
WINDOWS_BUILD := $(BUILD)/windows
WINDOWS_MAKE = --no-print-directory WINDOWS=1 MPI= BUILD=$(WINDOWS_BUILD) CC='$(WINDOWS_CC)'
WINDOWS_PACKAGES := gcc-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev meson:meson cmake:cmake \
                    ninja:ninja-build wine:wine wine64 zip:zip
.PHONY: windows windows-exe windows-libraries

windows-libraries: | $(filter deps,$(MAKECMDGOALS))
	@sh packaging/windows/libraries.sh $(WINDOWS_BUILD)/libraries $(JOBS)

windows-exe: windows-libraries
	@$(MAKE) $(WINDOWS_MAKE) $(WINDOWS_BUILD)/sagasim.exe
