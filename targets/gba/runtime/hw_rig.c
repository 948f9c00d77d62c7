#include "hw_private.h"

#define PLACE 0x01ff00ffu /* x and y, in an object's first two attributes taken as one word */
#define AFFINE 0x100u
#define HIDDEN 0x200

typedef struct {
    uint32_t tag, version, size, poses, matrices;
} rig_header;

typedef struct {
    int16_t left, top;
    uint16_t width, height, object_count, matrix_count;
    /* then two words for each object, and a halfword for each matrix */
} rig_pose;

#define HEADER(rig) ((const rig_header *)(rig)->frames - 1)
#define AT(header, place) ((const void *)((const char *)(header) + (place)))

int hw_rig_tick(hw_animation *animation)
{
    return hw_animation_tick(animation) && !HEADER(animation->sprite)->poses;
}

/* The two loops are functions of their own, since Thumb has just enough registers for each. */
static HW_ROM void write_objects(volatile uint16_t *oam, const hw_word *object, const hw_word *end, uint32_t corner,
                                 uint32_t mirror, uint32_t matrix, unsigned attribute)
{
    for (; object != end; object += 2, oam += 4) {
        const uint32_t rest = object[1];
        uint32_t both = object[0] ^ (rest & mirror), place = both & PLACE;
        if (both & AFFINE)
            both += matrix;
        both ^= place ^ ((place + corner) & PLACE);
        oam[0] = (uint16_t)both, oam[1] = (uint16_t)(both >> 16), oam[2] = (uint16_t)(rest + attribute);
    }
}

/* Mirrored, a step to the right on the screen is a step to the left: PA and PC change sign. */
static HW_ROM void write_matrices(volatile uint16_t *oam, const uint16_t *number, const uint16_t *end,
                                  const hw_word *matrices, uint32_t sign)
{
    for (; number != end; number++, oam += 16) {
        const uint32_t upper = matrices[*number * 2], lower = matrices[*number * 2 + 1];
        oam[3] = (uint16_t)((upper ^ sign) - sign), oam[7] = (uint16_t)(upper >> 16);
        oam[11] = (uint16_t)((lower ^ sign) - sign), oam[15] = (uint16_t)(lower >> 16);
    }
}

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

int hw_rig_draw(const hw_sprite *rig, int frame, int x, int y, unsigned how, unsigned attribute, hw_oam *to)
{
    const rig_header *header = HEADER(rig);
    volatile uint16_t *oam = to->oam + 4 * to->objects;
    const uint32_t sign = -(how & HW_MIRRORED);
    const rig_pose *pose;
    const hw_word *first, *end;
    int count;

    if (!header->poses) {
        count = hw_sprite_draw(rig, frame, x, y, how, attribute, oam, 128 - to->objects);
        to->objects += count;
        return count;
    }
    pose = AT(header, ((const uint32_t *)AT(header, header->poses))[frame]);
    count = pose->object_count;
    x += sign ? -pose->left - pose->width : pose->left, y += pose->top;
    if (x >= 240 || y >= 160 || x + pose->width <= 0 || y + pose->height <= 0 || to->objects + count > 128 ||
        to->matrices + pose->matrix_count > 32)
        return 0;

    first = (const void *)(pose + 1), end = first + 2 * count;
    write_objects(oam, first, end, ((uint32_t)x << 16 | (uint8_t)y) & PLACE, sign << 16, (uint32_t)to->matrices << 25,
                  attribute);
    write_matrices(to->oam + 16 * to->matrices, (const void *)end, (const uint16_t *)(const void *)end + pose->matrix_count,
                   AT(header, header->matrices), sign);
    if (y < -96 || y + pose->height > 256 || x < -272 || x + pose->width > 512)
        hide_strays(oam, first, end, x, y, sign << 16);
    to->objects += count, to->matrices += pose->matrix_count;
    return count;
}
