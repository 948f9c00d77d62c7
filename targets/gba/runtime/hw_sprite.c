#include "hw_private.h"

#define TICK 4286 /* a display frame, in 256ths of a millisecond */

typedef struct {
    uint32_t tag, version, size;
    uint16_t bpp, box_count, frame_count, tag_count;
    uint32_t objects, boxes, tags, steps;
} sprite_header;

typedef struct {
    uint32_t tiles, first_object;
    uint16_t size;
    uint8_t object_count, packed;
    int16_t mirror;
    uint16_t duration;
} sprite_frame;

typedef struct {
    int16_t x, y;
    uint8_t width, height, shape, size;
} sprite_object;

typedef struct {
    int16_t x, y, width, height;
} sprite_box;

typedef struct {
    uint32_t first_step;
    uint16_t step_count, repeat;
} sprite_tag;

#define HEADER(sprite) ((const sprite_header *)(sprite)->frames)
#define FRAME(sprite, n) ((const sprite_frame *)(HEADER(sprite) + 1) + (n))
#define TABLE(sprite, type, name) ((const type *)(const void *)((const char *)(sprite)->frames + HEADER(sprite)->name))

int hw_sprite_upload(const hw_sprite *sprite, int frame, volatile void *to)
{
    const sprite_frame *f = FRAME(sprite, frame);
    hw_load(to, (const char *)sprite->tiles + f->tiles, f->size, f->packed);
    return f->size;
}

int hw_sprite_draw(const hw_sprite *sprite, int frame, int x, int y, unsigned how, unsigned attribute,
                   volatile uint16_t *oam, int room)
{
    const sprite_frame *f = FRAME(sprite, frame);
    const sprite_object *o = TABLE(sprite, sprite_object, objects) + f->first_object;
    const int deep = HEADER(sprite)->bpp == 8, mirrored = how & HW_MIRRORED;
    int left, used = 0;

    for (left = f->object_count; left && used < room; left--, o++) {
        const int at_x = x + (mirrored ? f->mirror - o->x - o->width : o->x), at_y = y + o->y;
        /* OAM's coordinates wrap, so what is off the screen must not be written. */
        if (at_x > -o->width && at_x < 240 && at_y > -o->height && at_y < 160) {
            oam[0] = (uint16_t)((at_y & 255) | deep << 13 | o->shape << 14);
            oam[1] = (uint16_t)((at_x & 511) | mirrored << 12 | o->size << 14);
            oam[2] = (uint16_t)attribute;
            oam += 4, used++;
        }
        attribute += (unsigned)(o->width * o->height) >> (6 - deep);
    }
    return used;
}

int hw_sprite_box(const hw_sprite *sprite, int frame, int which, int x, int y, unsigned how, hw_box *box)
{
    const sprite_box *b = TABLE(sprite, sprite_box, boxes) + frame * HEADER(sprite)->box_count + which;
    box->x0 = x + (how & HW_MIRRORED ? FRAME(sprite, frame)->mirror - b->x - b->width : b->x), box->y0 = y + b->y;
    box->x1 = box->x0 + b->width - 1, box->y1 = box->y0 + b->height - 1;
    return b->width > 0;
}

void hw_animation_start(hw_animation *a, const hw_sprite *sprite, int tag)
{
    const sprite_tag *played = TABLE(sprite, sprite_tag, tags) + tag;
    a->sprite = sprite, a->tag = tag, a->finished = a->step = 0;
    a->steps = TABLE(sprite, uint16_t, steps) + played->first_step, a->step_count = played->step_count;
    a->passes_left = played->repeat;
    a->frame = *a->steps, a->due = FRAME(sprite, a->frame)->duration * 256;
}

/* Apart, so that the usual tick, which only counts, saves no registers. */
static HW_ROM int next_frame(hw_animation *a)
{
    const int before = a->frame;
    do {
        if (a->step + 1 < a->step_count)
            a->step++;
        else if (a->passes_left && !--a->passes_left)
            a->finished = 1;
        else
            a->step = 0;
        a->frame = a->steps[a->step];
        a->due += FRAME(a->sprite, a->frame)->duration * 256;
    } while (a->due <= 0 && !a->finished);
    return a->frame != before;
}

int hw_animation_tick(hw_animation *a)
{
    return !a->finished && (a->due -= TICK) <= 0 && next_frame(a);
}
