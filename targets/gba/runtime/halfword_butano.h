// A map's art, shown through Butano: its layers' speeds, its foreground, its animated tiles and its pieces.
#ifndef HALFWORD_BUTANO_H
#define HALFWORD_BUTANO_H

#include "bn_memory.h"
#include "bn_optional.h"
#include "bn_regular_bg_item.h"
#include "bn_regular_bg_map_ptr.h"
#include "bn_regular_bg_ptr.h"
#include "bn_regular_bg_tiles_ptr.h"

#include "halfword.h"
#include "hw_formats.h"

namespace halfword
{

struct art_layer
{
    const bn::regular_bg_item* item;
    int parallax_x, parallax_y; // in 256ths
    bool is_foreground;
    hw_changes changes;
};

// A map's header has an initialiser for this, such as CAVE_ART_LAYERS. They are from the back.
struct art
{
    art_layer layers[4];
};

// One of Butano's backgrounds, which shows one layer.
class background
{
public:
    background(const art_layer& layer, int z_order, const uint8_t* switched) :
        _layer(layer),
        _switched(switched)
    {
        bn::regular_bg_map_item map = layer.item->map_item();
        const int piece_count = switched ? _piece_count() : 0;

        if(piece_count)
        {
            map = _copy_to_ram(map);
        }
        _bg = bn::regular_bg_item(layer.item->tiles_item(), layer.item->palette_item(), map).create_bg(0, 0);
        _bg->set_priority(layer.is_foreground ? 0 : 3);
        _bg->set_z_order(z_order);
        for(int piece = 0; piece < piece_count; ++piece)
        {
            _write_piece(piece);
        }
        if(piece_count)
        {
            _reload(); // Butano may remember another map that was at this address
        }
    }

    background(const background&) = delete;
    background& operator=(const background&) = delete;

    ~background()
    {
        _bg.reset();
        delete[] _cells;
    }

    bn::regular_bg_ptr& bg()
    {
        return *_bg;
    }

    void scroll(int x, int y)
    {
        _bg->set_top_left_position(-hw_at_speed(x, _layer.parallax_x), -hw_at_speed(y, _layer.parallax_y));
    }

    void piece_changed(int piece)
    {
        if(_cells && _write_piece(piece))
        {
            _reload();
        }
    }

    void animate()
    {
        if(_layer.changes.frames)
        {
            const bn::regular_bg_tiles_ptr& tiles = _bg->tiles();
            const int tile_bytes = tiles.bpp() == bn::bpp_mode::BPP_8 ? 64 : 32;
            const uintptr_t address = _vram + tiles.cbb() * _charblock_bytes + tiles.offset() * tile_bytes;

            hw_tiles_animate(&_clock, &_layer.changes, reinterpret_cast<void*>(address));
        }
    }

private:
    static constexpr uintptr_t _vram = 0x06000000;
    static constexpr int _charblock_bytes = 0x4000;

    const art_layer& _layer;
    const uint8_t* _switched;
    bn::regular_bg_map_cell* _cells = nullptr; // the map as it is now, if it has pieces
    bn::optional<bn::regular_bg_ptr> _bg;
    hw_tile_clock _clock = {};

    int _piece_count() const
    {
        const auto* header = static_cast<const hw_changes_header*>(_layer.changes.changes);

        return header && header->cell_count ? header->piece_count : 0;
    }

    bn::regular_bg_map_item _copy_to_ram(const bn::regular_bg_map_item& map)
    {
        _cells = new bn::regular_bg_map_cell[map.cells_count()];
        bn::memory::copy(map.cells_ref(), map.cells_count(), *_cells);
        return bn::regular_bg_map_item(*_cells, map.dimensions());
    }

    // Returns whether the piece is drawn in this layer.
    bool _write_piece(int piece)
    {
        const bn::regular_bg_map_item& map = _layer.item->map_item();
        hw_cell cell;
        int count = 0;

        for(; hw_piece_cell(&_layer.changes, _switched, piece, count, &cell); ++count)
        {
            const int index = map.cell_index(cell.column, cell.row);

            _cells[index] = cell.entry < 0 ? map.cells_ptr()[index] : bn::regular_bg_map_cell(cell.entry);
        }
        return count > 0;
    }

    void _reload()
    {
        bn::regular_bg_map_ptr(_bg->map()).reload_cells_ref();
    }
};

// All the backgrounds of a map or a room.
class backgrounds
{
public:
    // Show this art in place of any other. `switched` is the game's bits for its pieces, if it has any.
    void show(const art& art, const uint8_t* switched = nullptr)
    {
        clear();
        for(const art_layer& layer : art.layers)
        {
            if(layer.item)
            {
                _shown[_count].emplace(layer, -_count, switched);
                ++_count;
            }
        }
        scroll(0, 0);
    }

    void show(art&& art, const uint8_t* switched = nullptr) = delete; // it must outlive the call

    void clear()
    {
        while(_count)
        {
            _shown[--_count].reset();
        }
    }

    int size() const
    {
        return _count;
    }

    // Butano's own pointer to a layer, for blending, mosaic and the like.
    bn::regular_bg_ptr& operator[](int layer)
    {
        return _shown[layer]->bg();
    }

    // Put a pixel of the level at the top left of the screen.
    void scroll(int x, int y)
    {
        for(int layer = 0; layer < _count; ++layer)
        {
            _shown[layer]->scroll(x, y);
        }
    }

    // Call it after changing a piece's bit.
    void piece_changed(int piece)
    {
        for(int layer = 0; layer < _count; ++layer)
        {
            _shown[layer]->piece_changed(piece);
        }
    }

    // Advance the tiles by one display frame. Call it straight after bn::core::update, in the vertical blank.
    void animate()
    {
        for(int layer = 0; layer < _count; ++layer)
        {
            _shown[layer]->animate();
        }
    }

private:
    bn::optional<background> _shown[4];
    int _count = 0;
};

}

#endif
