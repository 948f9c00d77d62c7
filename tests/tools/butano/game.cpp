// A Butano game whose hero is moved by Halfword. Each press of A shows the scenery in its next compression.

#include "bn_core.h"
#include "bn_keypad.h"
#include "bn_memory.h"
#include "bn_optional.h"
#include "bn_regular_bg_ptr.h"
#include "bn_sprite_ptr.h"

#include "bn_regular_bg_items_scenery_auto.h"
#include "bn_regular_bg_items_scenery_huffman.h"
#include "bn_regular_bg_items_scenery_lz77.h"
#include "bn_regular_bg_items_scenery_none.h"
#include "bn_regular_bg_items_scenery_run_length.h"
#include "bn_sprite_items_hero.h"

#include "halfword.h"
#include "level_cave_contents.h"
#include "level_room.h"

namespace
{
    const bn::regular_bg_item sceneries[] = {
        bn::regular_bg_items::scenery_none,
        bn::regular_bg_items::scenery_lz77,
        bn::regular_bg_items::scenery_run_length,
        bn::regular_bg_items::scenery_huffman,
        bn::regular_bg_items::scenery_auto,
    };

    BN_DATA_EWRAM_BSS bn::tile unpacked[1024];

    // Butano has other code for unpacking to RAM than to VRAM. A failed assertion takes over the screen.
    void check_in_ram(const bn::regular_bg_tiles_item& item)
    {
        bn::memory::decompress(item.compression(), item.tiles_ref().data(), item.tiles_ref().size_bytes(), unpacked);
        int index = 0;
        for(const bn::tile& tile : sceneries[0].tiles_item().tiles_ref())
        {
            for(int row = 0; row < 8; ++row)
            {
                BN_BASIC_ASSERT(unpacked[index].data[row] == tile.data[row], "Wrong tile: ", index);
            }
            ++index;
        }
    }
}

int main()
{
    bn::core::init();
    int shown = 0;
    bn::optional<bn::regular_bg_ptr> scenery = sceneries[shown].create_bg(0, 0);
    bn::sprite_ptr sprite = bn::sprite_items::hero.create_sprite(0, 0, 1);

    hw_level level = {};
    level.bank = room_lnd;
    level.grid = room_alpha_grid;
    hw_body hero = {};
    hero.x = HW_PIXELS(40);
    hero.width = HW_PIXELS(16);
    hero.height = HW_PIXELS(16);

    const hw_box screen = {0, 0, 239, 159};
    uint16_t found[4];
    int speed = 0;
    for(int n = hw_objects_query(level_cave_contents.table, &screen, found, 4) - 1; n >= 0; --n)
    {
        if(const hero_fields* fields = as_hero(&level_cave_contents.objects[found[n]]))
        {
            speed = fields->speed;
        }
    }

    while(true)
    {
        if(bn::keypad::a_pressed())
        {
            scenery.reset();
            bn::core::update();
            check_in_ram(sceneries[++shown].tiles_item());
            scenery = sceneries[shown].create_bg(0, 0);
        }
        hero.vx = bn::keypad::right_held() ? HW_PIXELS(speed) : 0;
        hero.vy += HW_PIXELS(1) / 4;
        hw_move(&level, &hero, 0);
        sprite.set_top_left_position(int(hero.x / HW_PIXELS(1)), int(hero.y / HW_PIXELS(1)));
        bn::core::update();
    }
}
