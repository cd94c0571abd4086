# Installing and packaging. DESTDIR puts the whole tree under another folder.
PREFIX ?= /usr/local
.PHONY: install uninstall deb

# The library is linked with GNU ld and objcopy, which macOS lacks, so there only the program goes in.
install: $(BUILD)/sagasim $(if $(filter Darwin,$(shell uname)),,library)
	@sh packaging/install.sh $< "$(DESTDIR)$(PREFIX)"

uninstall:
	@sh packaging/uninstall.sh "$(DESTDIR)$(PREFIX)"

deb: $(BUILD)/sagasim library
	@sh packaging/deb.sh $(BUILD)
