#include "player.h"

#include "gba.h"

#define RUN HW_PIXELS(2)
#define CLIMB (HW_PIXELS(3) / 2)
#define JUMP (HW_PIXELS(11) / 2)
#define GRAVITY (HW_PIXELS(1) / 4)
#define MAX_FALL HW_PIXELS(6)
#define AIR_FRICTION 24

void player_place(player *p, int x, int y)
{
    hw_body *body = &p->body;
    body->width = HW_PIXELS(PLAYER_WIDTH), body->height = HW_PIXELS(PLAYER_HEIGHT), body->step = HW_PIXELS(2);
    body->x = HW_PIXELS(x) - body->width / 2, body->y = HW_PIXELS(y) - body->height;
    body->vx = body->vy = 0;
    body->touched = 0, body->floor = 0;
    p->climbing = 0;
}

void player_place_anywhere(player *p, const hw_level *level, unsigned world)
{
    const unsigned unfit = HW_LINE_STOPS_UP | HW_LINE_FATAL | HW_LINE_PAINFUL;
    int i, longest = 0, x = PLAYER_WIDTH, y = PLAYER_HEIGHT;

    for (i = 1; i <= hw_bank_count(level->bank); i++) {
        const hw_line *line = hw_bank_line(level->bank, i);
        const int length = line->x2 > line->x1 ? line->x2 - line->x1 : line->x1 - line->x2;
        const int middle = (line->x1 + line->x2) / 2, top = line->y1 < line->y2 ? line->y1 : line->y2;
        if ((line->flags & (world | unfit)) != world || length <= longest || top < PLAYER_HEIGHT)
            continue;
        player_place(p, middle, top);
        if (hw_fits(level, &p->body) && !(hw_move(level, &p->body, 0) & HW_FATAL))
            longest = length, x = middle, y = top;
    }
    player_place(p, x, y);
}

/* The free-standing ladder that the body touches, or null. */
static const hw_line *free_ladder(const hw_body *body, const hw_level *level)
{
    const hw_line *line = hw_bank_line(level->bank, body->ladder > 0 ? body->ladder : 0);
    return body->ladder > 0 && line->flags & HW_LINE_ONE_WAY ? line : 0;
}

static hw_fixed to_top(const hw_body *body, const hw_line *ladder)
{
    return HW_PIXELS(ladder->y1 < ladder->y2 ? ladder->y1 : ladder->y2) - body->y - body->height;
}

/* Climbing ends level with the top. It also draws the body to the middle, since a shaft may be no wider. */
static void keep_to_ladder(hw_body *body, const hw_line *ladder, int centre)
{
    const hw_fixed off = HW_PIXELS(ladder->x1) - body->x - body->width / 2;
    if (centre)
        body->vx = off > CLIMB ? CLIMB : off < -CLIMB ? -CLIMB : off;
    if (body->vy < to_top(body, ladder))
        body->vy = to_top(body, ladder);
}

unsigned player_control(player *p, const hw_level *level, unsigned held, unsigned pressed)
{
    hw_body *body = &p->body;
    const int across = !!(held & KEY_RIGHT) - !!(held & KEY_LEFT), down = !!(held & KEY_DOWN) - !!(held & KEY_UP);
    const int standing = body->touched & HW_FLOOR;
    const hw_line *ladder = free_ladder(body, level);
    const int at_top = ladder && down <= 0 && to_top(body, ladder) >= 0;

    if (at_top && p->climbing)
        body->vy = 0;
    if (across)
        p->facing_left = across < 0;
    /* Taking hold while still rising from a jump would cancel the jump. */
    if (!(body->touched & HW_LADDER) || (standing && !down) || at_top)
        p->climbing = 0;
    else if (down && body->vy >= 0)
        p->climbing = 1;

    hw_steer(body, across * RUN, p->climbing ? 255 : AIR_FRICTION);
    if (pressed & KEY_A && down <= 0 && (standing || p->climbing)) {
        p->climbing = 0;
        body->vy = -JUMP;
    } else if (p->climbing) {
        body->vy = down * CLIMB;
        if (ladder)
            keep_to_ladder(body, ladder, down && !across);
        return HW_CLIMB;
    } else {
        /* Letting go of A cuts a jump short. */
        body->vy += body->vy < -CLIMB && !(held & KEY_A) ? 3 * GRAVITY : GRAVITY;
        if (body->vy > MAX_FALL)
            body->vy = MAX_FALL;
    }
    return down > 0 && held & KEY_A ? HW_DROP : 0;
}
