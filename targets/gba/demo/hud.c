#include "hud.h"

#include "gba.h"

/* Three pixels by five: an octal digit for each row. */
static const char letters[] = " 0123456789ABCEHLMOPSTVY";
static const uint16_t shapes[HUD_TILES] = {
    000000, 075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717, 025755,
    065656, 034443, 074647, 055755, 044447, 057755, 025552, 065644, 034216, 072222, 055552, 055222};

static int first_attribute;

void hud_load(int first_tile, int bank)
{
    volatile uint32_t *tiles = (volatile uint32_t *)OBJ_VRAM + first_tile * 8;
    int glyph, row;
    for (glyph = 0; glyph < HUD_TILES; glyph++)
        for (row = 0; row < 8; row++) {
            const unsigned bits = row >= 1 && row <= 5 ? shapes[glyph] >> 3 * (5 - row) : 0;
            /* Colour 15 on 14, five pixels wide. */
            *tiles++ = row == 7 ? 0 : 0xeeeee | (bits >> 2 & 1) << 4 | (bits >> 1 & 1) << 8 | (bits & 1) << 12;
        }
    OBJ_PALETTE[bank * 16 + 14] = RGB(0, 0, 0);
    OBJ_PALETTE[bank * 16 + 15] = RGB(31, 31, 31);
    first_attribute = first_tile | bank << 12;
}

static int put(int first, int at, const char *text)
{
    for (; *text; text++, at++) {
        volatile uint16_t *object = OAM + 4 * (first + at);
        int glyph = 0;
        while (letters[glyph] != *text)
            glyph++;
        object[0] = 2, object[1] = (uint16_t)(2 + 4 * at), object[2] = (uint16_t)(first_attribute + glyph);
    }
    return at;
}

void hud_show(int first, const char *world, unsigned cycles)
{
    char digits[6];
    int i, at;
    for (i = 4, digits[5] = 0; i >= 0; i--, cycles /= 10)
        digits[i] = cycles || i == 4 ? (char)('0' + cycles % 10) : ' ';
    at = put(first, 0, world);
    at = put(first, at, "  MOVE ");
    at = put(first, at, digits);
    for (at = put(first, at, " CYCLES"); at < HUD_OBJECTS; at++)
        OAM[4 * (first + at)] = OBJ_HIDDEN;
}
