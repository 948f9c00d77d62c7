/* Loading a background. It runs from ROM, and hw_load does the work. */
#include "hw_view.h"

#define BANK_BYTES 32

void hw_background_load(const hw_background *background, volatile void *charblock, volatile void *palette)
{
    const int tile_bytes = 8 * background->bpp;
    const uint32_t compiled = (uint32_t)background->first_tile + HW_PUT(ENTRY_BANK, background->first_bank);
    const uint32_t first = compiled + (uint32_t)background->entry_offset;
    volatile char *tiles = (volatile char *)charblock + HW_GET(ENTRY_TILE, first) * tile_bytes;
    volatile char *colours = (volatile char *)palette + HW_GET(ENTRY_BANK, first) * BANK_BYTES;

    hw_load(tiles, background->tiles, (uint32_t)(background->tile_count * tile_bytes), background->tiles_packed);
    hw_load(colours, background->palette, (uint32_t)background->colour_count * 2, 0);
}
