#include "hw_private.h"

#define PLACE 0x01ff00ffu /* x and y, in an object's first two attributes taken as one word */
#define HIDDEN 0x200

typedef struct {
    uint32_t tag, version, size, poses, matrices;
} rig_header;

#define HEADER(rig) ((const rig_header *)(rig)->frames - 1)
#define AT(header, place) ((const void *)((const char *)(header) + (place)))

int hw_rig_tick(hw_animation *animation)
{
    return hw_animation_tick(animation) && !HEADER(animation->sprite)->poses;
}

/* Two words from ROM. One instruction for both takes half the time of two, and GCC does not see that. */
#if defined HW_ASSEMBLY && defined __thumb__
#define READ_PAIR(from, a, b) \
    register uint32_t a __asm__("r4"), b __asm__("r5"); \
    __asm__("ldmia %2!, {%0, %1}" : "=&l"(a), "=&l"(b), "+l"(from))
#else
#define READ_PAIR(from, a, b) uint32_t a = *from++, b = *from++
#endif

/* A branch empties ROM's prefetch buffer, so a loop there is worth unrolling. */
#if defined HW_GBA && __GNUC__ >= 8
#define UNROLLED _Pragma("GCC unroll 4")
#else
#define UNROLLED
#endif

/* These write through plain pointers, because GCC widens every halfword that is stored through a volatile one. */
static inline void write_objects(hw_word *oam, const hw_word *object, const hw_word *end, const uint32_t *placing,
                                 int mirrored)
{
    const uint32_t corner = placing[0], matrix = placing[1], attribute = placing[2];
    const hw_word *const oam_end = oam + (end - object); /* GCC cannot count the passes by what READ_PAIR moves */
    UNROLLED do {
        READ_PAIR(object, both, rest);
        *(hw_half *)(oam + 1) = (uint16_t)(rest + attribute);
        if (mirrored)
            both ^= rest >> 16 << 16;
        rest = both & PLACE, both -= rest;
        if ((int32_t)(both << 23) < 0) /* it is affine */
            both += matrix;
        *oam = both + ((rest + corner) & PLACE), oam += 2;
    } while (oam != oam_end);
}

/* Mirrored, a step to the right on the screen is a step to the left, so PA and PC change sign. */
static inline void write_matrices(hw_half *oam, const uint16_t *number, const uint16_t *end, const hw_word *matrices,
                                  int mirrored)
{
    UNROLLED do {
        const hw_word *matrix = matrices + *number++ * 2;
        READ_PAIR(matrix, upper, lower);
        oam[3] = (uint16_t)(mirrored ? -upper : upper), oam[7] = (uint16_t)(upper >> 16);
        oam[11] = (uint16_t)(mirrored ? -lower : lower), oam[15] = (uint16_t)(lower >> 16);
        oam += 16;
    } while (number != end);
}

/* Each loop is a function of its own, each way round, since Thumb has just enough registers for one. */
#define LOOP(name, loop, Out, In, mirrored) \
    static HW_ROM void name(Out *oam, const In *first, const In *end, const hw_word *with) \
    { \
        loop(oam, first, end, with, mirrored); \
    }
LOOP(objects_as_drawn, write_objects, hw_word, hw_word, 0)
LOOP(objects_mirrored, write_objects, hw_word, hw_word, 1)
LOOP(matrices_as_drawn, write_matrices, hw_half, uint16_t, 0)
LOOP(matrices_mirrored, write_matrices, hw_half, uint16_t, 1)

/* OAM's coordinates wrap, so an object far off the screen would come in at the other side. */
static HW_ROM void hide_strays(volatile uint16_t *oam, const hw_word *object, const hw_word *end, int x, int y,
                               uint32_t mirror)
{
    for (; object != end; object += 2, oam += 4) {
        const uint32_t both = object[0] ^ (object[1] & mirror);
        const int left = x + (int)(both >> 16 & 511), top = y + (int)(both & 255);
        if (left <= -128 || left >= 240 || top <= -64 || top >= 160)
            oam[0] = HIDDEN;
    }
}

static HW_ROM int draw_baked(const hw_sprite *rig, int frame, int x, int y, unsigned how, unsigned attribute, hw_oam *to)
{
    const int count = hw_sprite_draw(rig, frame, x, y, how, attribute, to->oam + 4 * to->objects, 128 - to->objects);
    to->objects += count;
    return count;
}

int hw_rig_draw(const hw_sprite *rig, int frame, int x, int y, unsigned how, unsigned attribute, hw_oam *to)
{
    const rig_header *header = HEADER(rig);
    const hw_word *first, *end;
    hw_word *oam, placing[3];
    int count, turned, right, bottom;

    if (!header->poses)
        return draw_baked(rig, frame, x, y, how, attribute, to);
    first = AT(header, ((const uint32_t *)AT(header, header->poses))[frame]);
    {
        READ_PAIR(first, corner, size);
        x += how & HW_MIRRORED ? -(int16_t)corner - (uint16_t)size : (int16_t)corner, y += (int32_t)corner >> 16;
        right = x + (uint16_t)size, bottom = y + (int)(size >> 16);
    }
    /* After a pose's box come its counts, two words for each object, and a halfword for each matrix. */
    count = *first & 0xffff, turned = (int)(*first >> 16), end = ++first + 2 * count;
    /* A difference is negative if it is off the screen, or has no objects, or there is no room. */
    if (((239 - x) | (159 - y) | (right - 1) | (bottom - 1) | (count - 1) | (128 - count - to->objects) |
         (32 - turned - to->matrices)) < 0)
        return 0;

    placing[0] = (uint32_t)x << 23 >> 7 | (uint8_t)y, placing[1] = (uint32_t)to->matrices << 25, placing[2] = attribute;
    oam = (hw_word *)(uintptr_t)to->oam;
    if (how & HW_MIRRORED) {
        objects_mirrored(oam + 2 * to->objects, first, end, placing);
        if (turned)
            matrices_mirrored((hw_half *)(oam + 8 * to->matrices), (const hw_half *)end, (const hw_half *)end + turned,
                              AT(header, header->matrices));
    } else {
        objects_as_drawn(oam + 2 * to->objects, first, end, placing);
        if (turned)
            matrices_as_drawn((hw_half *)(oam + 8 * to->matrices), (const hw_half *)end, (const hw_half *)end + turned,
                              AT(header, header->matrices));
    }
    if (((y + 96) | (256 - bottom) | (x + 256) | (512 - right)) < 0)
        hide_strays(to->oam + 4 * to->objects, first, end, x, y, -(how & HW_MIRRORED) << 16);
    to->objects += count, to->matrices += turned;
    return count;
}
