/* What the files for sprites share: the tables of a .sprite. */
#ifndef HW_SPRITE_H
#define HW_SPRITE_H

#include "hw_private.h"

#define HEADER(sprite) ((const hw_sprite_header *)(sprite)->frames)
#define FRAME(sprite, n) ((const hw_sprite_frame *)(HEADER(sprite) + 1) + (n))
#define TABLE(sprite, type, name) ((const type *)HW_AT((sprite)->frames, HEADER(sprite)->name))

/* It grows by one with each step that an animation takes, from pass to pass. */
#define POSITION(animation) \
    ((unsigned)(animation)->step - (unsigned)(animation)->passes_left * (unsigned)(animation)->step_count)

#endif
