/* A door is an object with a link to another room. */
#ifndef DOORS_H
#define DOORS_H

#include "halfword.h"

#define NO_LINK (-1)

/* The first of an object's links, or NO_LINK. */
int door_link(const void *objects, const hw_object *object);

/* A door that the body is in or stands on, or null. */
const hw_object *door_at(const hw_visit *visit, const hw_body *body);

/* Whether a door is a strip or a point, or is at a side or the bottom of its room. Nobody would stop in such a one. */
int door_opens_by_touch(const hw_visit *visit, const hw_object *door);

#endif
