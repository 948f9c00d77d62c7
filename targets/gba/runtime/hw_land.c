#include "hw_private.h"

typedef struct {
    uint32_t tag, version, size;
    uint16_t columns, rows;
    /* then a halfword for each tile */
} land_header;

int hw_land_at(const void *land, int x, int y, int *height)
{
    const land_header *header = land;
    const unsigned column = (unsigned)x >> 3, row = (unsigned)y >> 3;
    unsigned cell = (unsigned)HW_MISSING << 14;
    if (column < header->columns && row < header->rows)
        cell = ((const uint16_t *)(header + 1))[row * header->columns + column];
    if (height)
        *height = cell & HW_HIGHEST;
    return (int)(cell >> 14);
}
