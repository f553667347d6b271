// The sizes past which a picture or map is refused, before it is unpacked. docs/art.md lists them.
#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace pulo::assets {

inline constexpr std::int64_t longest_picture_side = 32768;
inline constexpr std::int64_t most_picture_pixels = std::int64_t{4096} * 4096;
/// In all of a game's picture files together, and in all the layers of one Aseprite file.
inline constexpr std::int64_t most_painted_pixels = 3 * most_picture_pixels;
inline constexpr std::size_t most_aseprite_frames = 1024;

/// In an Aseprite file or a Tiled map, counting groups.
inline constexpr std::size_t most_layers = 1024;
/// Of groups, of anything else in a Tiled file, and of brackets in music.
inline constexpr std::size_t deepest_nesting = 64;
inline constexpr int longest_map_side = 4096;
/// In all the tile layers of all of a game's maps.
inline constexpr std::int64_t most_map_places = std::int64_t{longest_map_side} * longest_map_side;
/// Layers, objects, properties and the like in one Tiled file. Places in a tile layer do not count.
inline constexpr std::size_t most_map_elements = 200'000;
/// The same, and their attributes, in all of a game's Tiled files.
inline constexpr std::size_t most_map_details = 2'000'000;
/// Attributes, or properties, of any one thing in them.
inline constexpr std::size_t most_attributes = 256;
/// In all of those files, and in the copies of templates and properties that their objects take.
inline constexpr std::size_t most_map_bytes = std::size_t{128} << 20;
/// Of a layer, a tileset or a class.
inline constexpr std::size_t longest_name = 256;
/// A map's preview in full colour, which is never held whole.
inline constexpr std::int64_t most_preview_pixels = 16 * most_picture_pixels;
/// Tiled's oldest encoding has one for each place. The same holds for their attributes.
inline constexpr std::size_t most_xml_tags = 4'500'000;

/// Nothing, or why a picture of this size is refused.
Result<void> check_picture_size(std::int64_t width, std::int64_t height);

}  // namespace pulo::assets
