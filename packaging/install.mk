# Installing and packaging. DESTDIR puts the whole tree under another folder.
PREFIX ?= /usr/local
.PHONY: install uninstall deb

install: $(BUILD)/sagasim $(LIBRARY)
	@sh packaging/install.sh $< "$(DESTDIR)$(PREFIX)"

uninstall:
	@sh packaging/uninstall.sh "$(DESTDIR)$(PREFIX)"

deb: $(BUILD)/sagasim library
	@sh packaging/deb.sh $(BUILD)
