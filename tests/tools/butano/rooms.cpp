// A Butano game of rooms. A enters the next room, B switches every third piece, and right moves the camera.

#include "bn_core.h"
#include "bn_keypad.h"

#include "assets.h"
#include "halfword_butano.h"

namespace
{
    constexpr halfword::art room_art[] = HOUSE_ART;

    uint8_t pieces[ROOMS_HOUSE_PIECE_BYTES];
}

int main()
{
    bn::core::init();
    halfword::backgrounds backgrounds;
    hw_visit visit = {};
    visit.rooms = &house_room_set;
    visit.pieces = pieces;
    hw_room_enter(&visit, HOUSE_ROOM_HALL);
    backgrounds.show(room_art[visit.room], visit.level.switched);

    while(true)
    {
        if(bn::keypad::a_pressed())
        {
            hw_room_enter(&visit, (visit.room + 1) % ROOMS_HOUSE_COUNT);
            backgrounds.show(room_art[visit.room], visit.level.switched);
        }
        if(bn::keypad::b_pressed())
        {
            for(int piece = 0; piece < hw_piece_count(&visit.level); piece += 3)
            {
                hw_piece_set(&visit.level, piece, ! hw_piece_is_on(&visit.level, piece));
                backgrounds.piece_changed(piece);
            }
        }
        if(bn::keypad::right_pressed())
        {
            backgrounds.scroll(75, 21);
        }
        bn::core::update();
        backgrounds.animate();
    }
}
