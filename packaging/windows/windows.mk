# Building for Windows, on Debian (docs/internals/windows.md). These goals get the libraries, and
# then run make again with WINDOWS=1, which brings in target.mk.
WINDOWS_CC ?= x86_64-w64-mingw32-gcc-posix
WINDOWS_BUILD := $(BUILD)/windows
WINDOWS_MAKE = --no-print-directory WINDOWS=1 MPI= BUILD=$(WINDOWS_BUILD) CC='$(WINDOWS_CC)'
# Without the preloader, Linux can put Wine's heap at an address that Windows programs need.
WINDOWS_PACKAGES := gcc-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev meson:meson cmake:cmake \
                    ninja:ninja-build wine:wine wine64 wine64-preloader \
                    cmark-gfm:cmark-gfm zip:zip
.PHONY: windows windows-exe windows-libraries windows-relink

windows-libraries: | $(filter deps,$(MAKECMDGOALS))
	@sh packaging/windows/libraries.sh $(WINDOWS_BUILD)/libraries $(JOBS)

windows-exe: windows-libraries
	@$(MAKE) $(WINDOWS_MAKE) $(WINDOWS_BUILD)/sagasim.exe

windows: windows-exe
	@sh packaging/windows/zip.sh $(WINDOWS_BUILD) $(VERSION) $(BUILD)/sagasim-$(VERSION)-windows.zip

# The LGPL lets users link the program with a GLib of their own. See relinking.txt.
windows-relink: windows-libraries
	@sh packaging/windows/relink.sh "$(GLIB)" $(WINDOWS_BUILD)/relinked $(JOBS)
	@$(MAKE) $(WINDOWS_MAKE) $(WINDOWS_BUILD)/relinked/sagasim.exe
