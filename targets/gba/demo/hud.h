/* One row of small text at the top of the screen, made of sprites. */
#ifndef HUD_H
#define HUD_H

#define HUD_OBJECTS 24
#define HUD_TILES 24

/* Load the font into sprite tiles from `first_tile`, with colours 14 and 15 of a palette bank. */
void hud_load(int first_tile, int bank);

/* Show the world's name and a count of cycles, from OAM entry `first`. Call it in the vertical blank. */
void hud_show(int first, const char *world, unsigned cycles);

#endif
