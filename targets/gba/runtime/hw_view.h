/* What reading a map and scrolling it share. */
#ifndef HW_VIEW_H
#define HW_VIEW_H

#include "hw_private.h"

#define SCREENBLOCK_SHIFT 5
#define SCREENBLOCK_SIDE (1 << SCREENBLOCK_SHIFT) /* cells */
#define ENTRY_BYTES 2 /* of a cell, and of anything else in a map's tables */
#define ENTRY_TILE 0x03ffu
#define ENTRY_BANK 0xf000u

#ifdef HW_GBA
#define VIEW_INLINE static inline __attribute__((always_inline)) /* into Thumb as well as ARM */
#else
#define VIEW_INLINE static inline
#endif

/* Work out a view's steps through a map. `data` is its file, unpacked. */
void hw_open_map(hw_view *view, const hw_background *background, const void *data);

/* `value` modulo `size`, with no call to libgcc. It seldom loops. */
VIEW_INLINE int wrap(int value, int size)
{
    int multiple = size;

    if ((unsigned)value < (unsigned)size)
        return value;
    while (multiple < HW_ABS(value))
        multiple *= 2;
    if (value < 0)
        value += multiple;
    for (; multiple >= size; multiple >>= 1)
        if (value >= multiple)
            value -= multiple;
    return value;
}

#endif
