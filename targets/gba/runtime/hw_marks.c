/* Frames' events and sockets. All of it runs from ROM. */
#include "hw_sprite.h"

#define FIRST_VERSION_WITH_MARKS 2
#define HALF_TURN 0x8000
#define ANGLE_MASK 0xffff

#define MARKS(sprite) ((const hw_sprite_marks *)(TABLE(sprite, hw_sprite_tag, tags) + HEADER(sprite)->tag_count))

/* Join the events of the last `count` steps. It is a function of its own so that the usual call saves no registers. */
HW_ROM static uint32_t recent_events(const hw_animation *animation, unsigned count)
{
    const hw_sprite *sprite = animation->sprite;
    uint32_t events = 0;
    int step = animation->step;

    if (HEADER(sprite)->version < FIRST_VERSION_WITH_MARKS)
        return 0;
    const uint32_t *events_of_frame = (const uint32_t *)(MARKS(sprite) + 1);

    for (count = HW_MIN(count, (unsigned)animation->step_count); count; count--) {
        events |= events_of_frame[animation->steps[step]];
        step = (step ? step : animation->step_count) - 1;
    }
    return events;
}

uint32_t hw_animation_events(hw_animation *animation)
{
    const unsigned position = POSITION(animation);
    const unsigned count = position - animation->reported;

    if (!count)
        return 0;
    animation->reported = position;
    return recent_events(animation, count);
}

void hw_sprite_socket(const hw_sprite *sprite, int frame, int which, int x, int y, unsigned how, hw_socket *socket)
{
    const hw_sprite_marks *marks = MARKS(sprite);
    const hw_frame_socket *sockets = HW_AT(sprite->frames, marks->sockets);
    const hw_frame_socket *record = sockets + frame * marks->socket_count + which;

    socket->y = y + record->y;
    if (how & HW_MIRRORED) {
        socket->x = x + FRAME(sprite, frame)->mirror - record->x;
        socket->angle = (HALF_TURN - record->angle) & ANGLE_MASK;
    } else {
        socket->x = x + record->x;
        socket->angle = record->angle;
    }
}
