/* Sprites' hit boxes and animations. All of it runs from ROM. A tick that does not change the frame only
 * counts down.
 */
#include "hw_sprite.h"

int hw_sprite_box(const hw_sprite *sprite, int frame, int which, int x, int y, unsigned how, hw_box *box)
{
    const hw_sprite_hit_box *hit = TABLE(sprite, hw_sprite_hit_box, boxes) + frame * HEADER(sprite)->box_count + which;

    box->x0 = x + (how & HW_MIRRORED ? FRAME(sprite, frame)->mirror - hit->x - hit->width : hit->x);
    box->y0 = y + hit->y;
    box->x1 = box->x0 + hit->width - 1;
    box->y1 = box->y0 + hit->height - 1;
    return hit->width > 0;
}

void hw_animation_start(hw_animation *animation, const hw_sprite *sprite, int tag)
{
    const hw_sprite_tag *record = TABLE(sprite, hw_sprite_tag, tags) + tag;

    animation->sprite = sprite;
    animation->tag = tag;
    animation->finished = 0;
    animation->step = 0;
    animation->steps = TABLE(sprite, uint16_t, steps) + record->first_step;
    animation->step_count = record->step_count;
    animation->passes_left = record->repeat;
    animation->reported = POSITION(animation) - 1;
    animation->frame = animation->steps[0];
    animation->due = FRAME(sprite, animation->frame)->duration * MILLISECOND;
}

/* Returns whether the frame changed. It is a function of its own so that the usual tick saves no registers. */
HW_ROM static int next_frame(hw_animation *animation)
{
    const int before = animation->frame;

    do {
        if (animation->step + 1 < animation->step_count) {
            animation->step++;
        } else if (animation->passes_left == 1) {
            animation->finished = 1;
        } else {
            /* For ever starts at 0, and goes on down so that passes can be counted. */
            animation->passes_left = (int)((unsigned)animation->passes_left - 1);
            animation->step = 0;
        }
        animation->frame = animation->steps[animation->step];
        animation->due += FRAME(animation->sprite, animation->frame)->duration * MILLISECOND;
    } while (animation->due <= 0 && !animation->finished);
    return animation->frame != before;
}

int hw_animation_tick(hw_animation *animation)
{
    if (animation->finished)
        return 0;
    animation->due -= TICK;
    return animation->due <= 0 && next_frame(animation);
}
