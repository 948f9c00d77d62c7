/* Showing a scene's sprites. What is done for every sprite in every frame runs from IWRAM.
 *
 * hw_show draws a figure's objects into the stage, and links the figure into a list in order of depth. hw_commit
 * copies the objects to OAM in that order, and adds the number of each figure's first tile. That is known at once if
 * the frame is in VRAM already. Otherwise it waits, since a slot is free only if no figure turns out to need it.
 */
#include "hw_scene.h"
#include "hw_sprite.h"

#define ATTR2_PRIORITY 0x0c00u
#define LAST_PRIORITY 3
#define OBJECT_WORDS 2
#define MATRIX_ENTRIES 4 /* a matrix is the last halfword of so many entries of OAM */
#define NOT_LOADED (-1)

void hw_play(hw_instance *instance, const hw_sprite *sprite, int tag)
{
    const hw_sprite *before = instance->animation.sprite;

    if (before != sprite)
        instance->scene = NULL; /* so that its role is looked up again */
    if (before && before->frames == sprite->frames && instance->animation.tag == tag) {
        instance->animation.sprite = sprite;
        return;
    }
    hw_animation_start(&instance->animation, sprite, tag);
    instance->animation.due += TICK; /* which showing it takes off again */
    instance->shown_in = 0;
}

/* Copy an instance's role out of ROM. Returns 0 if the scene has none for its sprite. */
HW_ROM static int find_role(const hw_scene *scene, hw_instance *instance)
{
    const hw_sprite *sprite = instance->animation.sprite;

    if (!sprite)
        return 0;
    for (const hw_role *role = scene->cast; role < scene->cast + scene->role_count; role++) {
        if (role->sprite.frames == sprite->frames && role->sprite.palette == sprite->palette) {
            instance->scene = scene;
            instance->role = role;
            instance->first_frame = FRAME(sprite, 0);
            instance->tile = role->slot_count ? NOT_LOADED : role->tile;
            instance->attribute = HW_PUT(HW_ATTR2_BANK, role->bank);
            instance->is_cutout = role->is_cutout;
            return 1;
        }
    }
    return 0;
}

HW_INLINE const hw_sprite_frame *frame_of(const hw_instance *instance, int frame)
{
    return (const hw_sprite_frame *)instance->first_frame + frame;
}

/* This is hw_animation_tick, with a short cut for the usual step to the next frame. */
HW_INLINE void tick(hw_instance *instance)
{
    hw_animation *animation = &instance->animation;
    const int due = animation->due - TICK;

    if (due > 0) {
        animation->due = due;
        return;
    }
    const int is_last = animation->step + 1 == animation->step_count;
    const int step = is_last ? 0 : animation->step + 1;
    const int frame = animation->steps[step];
    const int next_due = due + frame_of(instance, frame)->duration * MILLISECOND;

    if (next_due > 0 && !(is_last && (animation->passes_left | animation->finished))) {
        animation->step = step;
        animation->frame = frame;
        animation->due = next_due;
    } else {
        hw_animation_tick(animation);
    }
}

/* Find the slot that holds some tiles, and keep it for this frame. Returns its first tile, or NOT_LOADED. */
HW_IWRAM_SMALL static int find_slot(hw_stage *stage, const hw_role *role, const void *tiles)
{
    hw_slot *slot = &stage->slots[role->first_slot];
    const int slot_count = role->slot_count;

    for (int i = 0; i < slot_count; i++, slot++) {
        if (slot->tiles == tiles) {
            slot->used_in = stage->frame;
            return role->tile + i * role->tile_count;
        }
    }
    return NOT_LOADED;
}

/* Among figures of one depth, the first to be shown is in front. */
HW_INLINE void insert(hw_stage *stage, hw_shown *figure)
{
    hw_shown **link = &stage->front;

    if (stage->back && stage->back->depth <= figure->depth)
        link = &stage->back->next;
    while (*link && (*link)->depth <= figure->depth)
        link = &(*link)->next;
    figure->next = *link;
    *link = figure;
    if (!figure->next)
        stage->back = figure;
}

HW_ROM static int draw_cutout(hw_stage *stage, const hw_sprite_instance *drawn)
{
    const int first = stage->oam.objects;
    const int count = hw_rig_draw(drawn->sprite, drawn->frame, drawn->x, drawn->y, drawn->how, drawn->attribute,
                                  &stage->oam);

    stage->oam.objects = first;
    return count;
}

HW_IWRAM int hw_show(hw_stage *stage, hw_instance *instance, int x, int y)
{
    const unsigned how = instance->how;
    hw_sprite_instance drawn;

    if (instance->scene != stage->scene && !find_role(stage->scene, instance))
        return 0;
    if (instance->shown_in != stage->frame && !(how & HW_PAUSED))
        tick(instance);
    instance->shown_in = stage->frame;

    const int priority = stage->priority + ((instance->depth + HW_LAYER / 2) >> HW_LAYER_SHIFT);
    drawn.sprite = instance->animation.sprite;
    drawn.frame = instance->animation.frame;
    drawn.x = how & HW_ON_SCREEN ? x : x - stage->x;
    drawn.y = how & HW_ON_SCREEN ? y : y - stage->y;
    drawn.how = how & HW_MIRRORED;
    drawn.attribute = instance->attribute + HW_PUT(ATTR2_PRIORITY, HW_MAX(HW_MIN(priority, LAST_PRIORITY), 0));

    const int first = stage->oam.objects;
    hw_word *objects = stage->objects + OBJECT_WORDS * first;
    const int count = instance->is_cutout
                          ? draw_cutout(stage, &drawn)
                          : hw_sprite_draw_batch(&drawn, 1, (volatile uint16_t *)objects, HW_OAM_OBJECTS - first);
    if (!count)
        return 0;
    stage->oam.objects = first + count;

    /* Every figure has an object, so there is room for it. */
    hw_shown *figure = &stage->figures[stage->figure_count++];
    const uint32_t offset = frame_of(instance, drawn.frame)->tiles;
    figure->first_object = (uint8_t)first;
    figure->object_count = (uint8_t)count;
    figure->depth = instance->depth;
    insert(stage, figure);

    int tile = instance->tile + (int)(offset / OBJ_TILE_BYTES);
    if (instance->tile == NOT_LOADED) {
        tile = find_slot(stage, instance->role, HW_AT(drawn.sprite->tiles, offset));
        figure->role = instance->role;
        figure->frame = drawn.frame;
        stage->has_uploads |= tile == NOT_LOADED;
    }
    figure->tile = (int16_t)tile;
    return count;
}

/* Give a figure a slot that no other uses in this frame. With more instances than the scene lists, there may be none. */
static void upload(hw_stage *stage, hw_shown *figure)
{
    const hw_role *role = figure->role;
    const void *tiles = HW_AT(role->sprite.tiles, FRAME(&role->sprite, figure->frame)->tiles);
    hw_slot *slots = &stage->slots[role->first_slot];

    figure->tile = (int16_t)find_slot(stage, role, tiles); /* an earlier figure may have brought them */
    for (int i = 0; i < role->slot_count && figure->tile == NOT_LOADED; i++) {
        if (slots[i].used_in != stage->frame) {
            slots[i].used_in = stage->frame;
            slots[i].tiles = tiles;
            figure->tile = (int16_t)(role->tile + i * role->tile_count);
            hw_sprite_upload(&role->sprite, figure->frame, OBJ_TILE(figure->tile));
        }
    }
    if (figure->tile == NOT_LOADED)
        figure->object_count = 0;
}

/* Returns the first entry of OAM that is left. */
HW_IWRAM static int write_objects(const hw_stage *stage, int first)
{
    volatile hw_word *entry = OAM + OBJECT_WORDS * first;

    for (const hw_shown *figure = stage->front; figure; figure = figure->next) {
        const hw_word *object = stage->objects + OBJECT_WORDS * figure->first_object;
        const uint32_t tile = (uint32_t)figure->tile;

        for (int left = figure->object_count; left > 0; left--) {
            entry[0] = object[0];
            *(volatile hw_half *)&entry[1] = (uint16_t)(object[1] + tile);
            entry += OBJECT_WORDS;
            object += OBJECT_WORDS;
        }
    }
    return (int)(entry - OAM) / OBJECT_WORDS;
}

static void write_matrices(const hw_stage *stage)
{
    const hw_half *from = (const hw_half *)stage->objects + HW_OBJECT_HALVES - 1;
    volatile hw_half *to = (volatile hw_half *)OAM + HW_OBJECT_HALVES - 1;

    for (int i = 0; i < MATRIX_ENTRIES * stage->oam.matrices; i++)
        to[HW_OBJECT_HALVES * i] = from[HW_OBJECT_HALVES * i];
}

void hw_commit(hw_stage *stage)
{
    const int first = stage->scene->first_object;

    if (stage->has_uploads)
        for (hw_shown *figure = stage->figures; figure < stage->figures + stage->figure_count; figure++)
            if (figure->tile == NOT_LOADED)
                upload(stage, figure);

    const int used = write_objects(stage, first);
    for (int i = used; i < stage->objects_in_use; i++)
        OAM[OBJECT_WORDS * i] = HW_HIDDEN_OBJECT;
    write_matrices(stage);
    hw_commit_layers(stage);

    stage->objects_in_use = used;
    stage->oam.objects = first;
    stage->oam.matrices = 0;
    stage->figure_count = 0;
    stage->front = NULL;
    stage->back = NULL;
    stage->has_uploads = 0;
    stage->frame++;
}
