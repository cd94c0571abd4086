/* XML as a small tree with places, read by expat against a table of the elements that may appear.
 * Whatever the table lacks is reported and left out. No DTD or other file is ever read. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

/* The lists are names with single spaces between them. A table ends with a row of NULLs. */
typedef struct {
    const char *name;
    const char *attributes;
    const char *children; /* NULL for an element that holds text */
    const char *single;   /* those of its children that it may have only one of */
} XmlShape;

typedef struct XmlAttribute {
    const char *name, *value;
    struct XmlAttribute *next;
} XmlAttribute;

/* Names are spelled as in the table. Text and values have their white space collapsed. */
typedef struct XmlElement {
    const char *name;
    Place place;
    XmlAttribute *attributes;
    const char *text; /* "" in an element that holds none */
    struct XmlElement *first, *next;
} XmlElement;

/* The root's name in lower case, or "", found even in a broken file. The caller frees it. */
char *xml_root_name(const char *text);

/* The root, which must be the table's first row. NULL after an error. */
XmlElement *xml_read(const char *text, int32_t file, const XmlShape *shapes, Arena *arena,
                     Diagnostics *diagnostics);

bool xml_is(const XmlElement *element, const char *name);
/* The first child with that name. NULL if there is none, or if `element` is NULL. */
const XmlElement *xml_child(const XmlElement *element, const char *name);
/* NULL if the attribute is absent or empty. */
const char *xml_attribute(const XmlElement *element, const char *name);
/* The same, but its absence is an error. */
const char *xml_required(const XmlElement *element, const char *name, Diagnostics *diagnostics);
/* Reads y, n, yes, no, true, false, 1 or 0. False if absent; anything else is an error. */
bool xml_truth(const XmlElement *element, const char *name, Diagnostics *diagnostics);

/* Goes through the children with that name. `parent` may be NULL. */
const XmlElement *xml_next_named(const XmlElement *element);
#define XML_EACH(child, parent, name)                                                              \
    for (const XmlElement *(child) = xml_child(parent, name); child;                               \
         (child) = xml_next_named(child))
